/* dot, nrm2 and asum, which are correctly rounded. */
#include <math.h>
#include <string.h>

#include "blas/vectors.h"
#include "runtime/counts.h"

/* lb_reduce is the quicker from so many numbers on, or from fewer if they have to be copied. */
enum { FEW = 4096, FEW_TO_COPY = 256 };

#define EACH_TYPE "blas/sums.h"
#include "blas/each_type.h"
