/* From BLAS's checked arguments to the product that liblastbit computes. */
#pragma once

#include "product/arguments.h"
#include "product/kernels.h"

/* An array, as the matrix that it is after `trans`. */
typedef struct {
    struct strided array;
    bool conjugated;
} operand;

INLINE operand matrix_in(int layout, int trans, const void *at, int64_t ld)
{
    const struct blas_array a = {(void *)at, .ld = ld};
    return (operand){matrix_of(NULL, 0, a, lies_by_rows(layout, trans)), is_conjugating(trans)};
}

INLINE operand column_in(const void *at, int64_t inc, int64_t length)
{
    return (operand){vector_of(NULL, 0, (struct blas_array){(void *)at, .ld = inc}, length), false};
}

/* C = alpha A B + beta C, where C is m by n. A null beta is 0. */
INLINE struct product blas_product(int type, int64_t m, int64_t n, int64_t k, const void *alpha,
                                   operand a, operand b, const void *beta, operand c)
{
    a.array.type = b.array.type = c.array.type = type;
    return product_of(&(struct gemm){.count = 1,
                                     .m = m,
                                     .n = n,
                                     .k = k,
                                     .a = a.array,
                                     .b = b.array,
                                     .c = c.array,
                                     .alpha = alpha,
                                     .beta = beta,
                                     .conjugate_a = a.conjugated,
                                     .conjugate_b = b.conjugated});
}

INLINE void compute(struct product *p)
{
    turn_to_rows(p);
    if (has_entries(&p->shape))
        lb_multiply_(p);
}
