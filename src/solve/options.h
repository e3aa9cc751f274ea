/* Checks a solve's options, and works out what they mean. The host and device kernels share this.
 */
#pragma once

#include "matrix/options.h"

typedef struct {
    int layout, side, uplo, trans, diag;
} options;

INLINE lb_status check_options(options o)
{
    if (!is_layout(o.layout))
        return LB_BAD_LAYOUT;
    if (o.side != LB_LEFT && o.side != LB_RIGHT)
        return LB_BAD_SIDE;
    if (!is_uplo(o.uplo))
        return LB_BAD_UPLO;
    if (!is_trans(o.trans))
        return LB_BAD_TRANS;
    return o.diag != LB_NON_UNIT && o.diag != LB_UNIT ? LB_BAD_DIAG : LB_SUCCESS;
}

INLINE lb_status check_full_matrix(lb_i64 n, int missing, lb_i64 lda)
{
    return missing ? LB_BAD_A : lda < n || lda < 1 ? LB_BAD_LDA : LB_SUCCESS;
}

/* Returns the first fault among the arguments of a call with one right-hand side. `matrix` is the
   status of those that describe A. */
INLINE lb_status check_vector(options o, lb_i64 n, lb_status matrix, int missing, lb_i64 incx)
{
    lb_status status = check_options(o);
    status = status ? status : n < 0 ? LB_BAD_N : matrix;
    return status ? status : missing ? LB_BAD_X : incx == 0 ? LB_BAD_INCX : LB_SUCCESS;
}

/* Every system is rewritten as L x = b, where L is lower triangular in the order of solving. A
   row-major matrix is the transpose of a column-major one, and X op(A) = B is op(A)^T X^T = B^T.
   If the matrix is then upper triangular, it is read backwards from its last entry. */

INLINE int is_stored_lower(options o) { return (o.uplo == LB_LOWER) != (o.layout == LB_ROW_MAJOR); }

INLINE int is_by_rows(options o)
{
    return is_transposing(o.trans) != ((o.layout == LB_ROW_MAJOR) != (o.side == LB_RIGHT));
}

INLINE int is_backwards(options o) { return is_stored_lower(o) == is_by_rows(o); }
INLINE int is_conjugated(options o) { return is_conjugating(o.trans); }
