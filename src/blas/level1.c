/* Level 1. BLAS checks none of its arguments, and does nothing if n is not positive. */
#include <math.h>

#include "blas/vectors.h"
#include "matrix/blas.h"

#define EACH_TYPE "blas/level1.h"
#include "blas/each_type.h"
