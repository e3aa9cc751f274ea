#define EACH_TYPE "blas/level2.h"
#include "blas/each_type.h"
