/* From the arguments of level 2 to the matrices of kernels.h, and the ways to run its routines. A
   row-major matrix is stored as the columns of its transpose. */
#pragma once

#include "blas/kernels.h"
#include "runtime/counts.h"

#include "matrix/options.h"

INLINE struct matrix full_matrix(int layout, int64_t m, int64_t n, const void *a, int64_t lda)
{
    const int64_t rows = layout == LB_ROW_MAJOR ? n : m, columns = layout == LB_ROW_MAJOR ? m : n;
    return (struct matrix){(void *)a, rows, columns, rows, columns, .step = lda};
}

INLINE void apply_trans(struct matrix *a, int layout, int trans)
{
    a->transposed = is_transposing(trans) != (layout == LB_ROW_MAJOR);
    a->conjugated = is_conjugating(trans);
}

INLINE struct matrix stored_triangle(int layout, int uplo, int64_t n, const void *a, int64_t lda)
{
    const bool lower = (uplo == LB_LOWER) != (layout == LB_ROW_MAJOR);
    return (struct matrix){(void *)a, n, n, lower ? n : 0, lower ? 0 : n, .step = lda};
}

INLINE struct matrix hermitian_matrix(int layout, int uplo, int64_t n, const void *a, int64_t lda)
{
    struct matrix h = stored_triangle(layout, uplo, n, a, lda);
    h.hermitian = true;
    h.conjugated = layout == LB_ROW_MAJOR;
    return h;
}

INLINE struct matrix triangular_matrix(int layout, int uplo, int trans, int diag, int64_t n,
                                       const void *a, int64_t lda)
{
    struct matrix t = stored_triangle(layout, uplo, n, a, lda);
    t.unit = diag == LB_UNIT;
    apply_trans(&t, layout, trans);
    return t;
}

/* These two change a matrix in full storage into one that is stored otherwise. */

INLINE void keep_band(struct matrix *a, int64_t below, int64_t above, size_t size)
{
    a->at = a->at ? (char *)a->at + (size_t)above * size : NULL;
    a->step--;
    a->below = least(below, a->rows);
    a->above = least(above, a->columns);
}

INLINE void pack_triangle(struct matrix *a)
{
    a->step = a->below ? a->rows - 1 : 1;
    a->growth = a->below ? -1 : 1;
}

/* y = alpha A x + beta y. An A in full storage is Hermitian. */
void lb_blas_add_product(int type, const struct matrix_vector *p, const void *beta, bool is_full);

/* y = A y, for a triangle. */
void lb_blas_multiply_in_place(int type, const struct matrix_vector *p, bool is_full);

void lb_blas_update(int type, const struct update *u);
