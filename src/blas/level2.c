#include <string.h>

#include "blas/matrices.h"
#include "blas/product.h"
#include "blas/vectors.h"

#define EACH_TYPE "blas/level2.h"
#include "blas/each_type.h"
