/* The kernels of levels 1 and 2. This file is compiled once for each type and build. */
#define LB_SCALAR_LANES
#include LB_LANES

#include "lanes/scalar.h"

#include "blas/kernels/hermitian.h"
#include "blas/kernels/largest.h"
#include "blas/kernels/plain.h"
#include "blas/kernels/triangular.h"
#include "blas/kernels/update.h"
#include "blas/kernels/vectors.h"

extern const struct blas_kernels BUILT(lb_blas_kernels_);
const struct blas_kernels BUILT(lb_blas_kernels_) = {
    .axpy = axpy,
    .swap = swap,
    .scal = scal,
    .clear = clear,
    .rotate = LB_PARTS == 1 ? rotate : NULL,
    .largest = largest,
    .update = update,
    .hermitian = hermitian_product,
    .add_kept = add_kept,
    .triangular = triangular_product,
    .plain = plain_product,
};
