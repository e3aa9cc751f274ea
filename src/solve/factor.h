/* A Cholesky factorisation's arguments, and its steps. The CPU, OpenCL and CUDA share this.

   An upper triangle is the lower one of the transposed storage, so there is only A = L L^H. It is
   taken a panel of columns at a time. The panel's diagonal block is factored, the rows below are
   solved against it, and their products are subtracted from the rest of the triangle. */
#pragma once

#include "product/arguments.h"
#include "solve/arguments.h"

struct factor_request {
    int type, layout, uplo;
    int64_t n, lda, stride_a, count;
    void *a, *minor;
    int64_t a_offset, minor_offset;
};

INLINE bool has_factors(const struct factor_request *r) { return r->n > 0 && r->count > 0; }

INLINE lb_status check_factor_request(const struct factor_request *r)
{
    lb_status status = !is_layout(r->layout) ? LB_BAD_LAYOUT
                       : !is_uplo(r->uplo)   ? LB_BAD_UPLO
                       : r->n < 0            ? LB_BAD_N
                                  : check_full_matrix(r->n, has_factors(r) && !r->a, r->lda);
    return status                                     ? status
           : r->n > 0 && r->count > 1 && !r->stride_a ? LB_BAD_STRIDE_A
           : r->count < 0                             ? LB_BAD_COUNT
                                                      : LB_SUCCESS;
}

/* The layout in which the triangle is a lower one. */
INLINE int lower_layout(const struct factor_request *r)
{
    return (r->layout == LB_ROW_MAJOR) == (r->uplo == LB_LOWER) ? LB_ROW_MAJOR : LB_COL_MAJOR;
}

/* L, from entry (i, j) on. */
INLINE lb_view factor_from(const struct factor_request *r, int64_t i, int64_t j)
{
    lb_view l = matrix_view(lower_layout(r), LB_NO_TRANS, r->a_offset, r->lda, r->stride_a);
    l.first = index_in(&l, i, j, 0);
    return l;
}

/* The solve for `rows` rows below a whole panel's diagonal block. Its A and B both point to the
   caller's array, and are still to be moved to that block and to those rows. */
INLINE struct request solve_below(const struct factor_request *r, int64_t rows)
{
    return (struct request){.o = {lower_layout(r), LB_RIGHT, LB_LOWER, LB_CONJ_TRANS, LB_NON_UNIT},
                            .m = rows,
                            .n = PANEL,
                            .a = r->a,
                            .lda = r->lda,
                            .b = r->a,
                            .ldb = r->lda,
                            .batch = {r->count, r->stride_a, r->stride_a},
                            .element_size = (int64_t)result_size(r->type)};
}

/* What the panel at column j subtracts from the rest. As in the solve, the first factor of entry
   (i, j) is the conjugate of row j. */
INLINE struct product update_after(const struct factor_request *r, int64_t j)
{
    int64_t next = j + PANEL, rest = r->n - next;
    lb_product s = {.m = rest,
                    .n = rest,
                    .k = PANEL,
                    .count = r->count,
                    .a = factor_from(r, next, j),
                    .b = transposed_view(factor_from(r, next, j)),
                    .c = factor_from(r, next, next),
                    .lowest = -rest,
                    .type = r->type,
                    .subtracts = true,
                    .swapped = true};
    s.b.conjugated = true;
    return (struct product){s, r->a, r->a, r->a, NULL, NULL};
}

/* Checks the arguments and factors, on the chosen back end and threads. */
lb_status lb_factor(const struct factor_request *r);
