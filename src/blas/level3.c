#define EACH_TYPE "blas/level3.h"
#include "blas/each_type.h"
