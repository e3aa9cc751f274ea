/* LAPACKE's value of `info` when there is no memory for a workspace. */
enum { NO_WORKSPACE = -1010 };

#define EACH_TYPE "blas/potrf.h"
#include "blas/each_type.h"
