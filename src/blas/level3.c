/* Level 3, but for trsm, is the product with a form for one factor, or for a triangle of C. */
#include "blas/product.h"

/* The option that gives the transpose of op(A), or its conjugate transpose. */
static int turned(int trans, enum form symmetry)
{
    return is_transposing(trans) ? LB_NO_TRANS : symmetry == HERMITIAN ? LB_CONJ_TRANS : LB_TRANS;
}

/* C = alpha A B + beta C or alpha B A + beta C, where A is square and has a form. */
static void multiply_on_side(int type, int side, enum form form, int64_t m, int64_t n,
                             const void *alpha, operand a, operand b, const void *beta, operand c)
{
    const bool left = side == LB_LEFT;
    struct product p =
        blas_product(type, m, n, left ? m : n, alpha, left ? a : b, left ? b : a, beta, c);
    *(left ? &p.form_a : &p.form_b) = form;
    compute(&p);
}

/* A form stores the start of each line, so the other triangle is read as its mirror image. */
static void symm(int type, enum form symmetry, int layout, int side, int uplo, int64_t m, int64_t n,
                 const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
                 const void *beta, void *c, int64_t ldc)
{
    const int trans =
        (uplo == LB_LOWER) == (side == LB_LEFT) ? LB_NO_TRANS : turned(LB_NO_TRANS, symmetry);
    multiply_on_side(type, side, symmetry, m, n, alpha, matrix_in(layout, trans, a, lda),
                     matrix_in(layout, LB_NO_TRANS, b, ldb), beta,
                     matrix_in(layout, LB_NO_TRANS, c, ldc));
}

static void trmm(int type, int layout, int side, int uplo, int trans, int diag, int64_t m,
                 int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb)
{
    const bool lower = ((uplo == LB_LOWER) != is_transposing(trans)) == (side == LB_LEFT);
    const enum form form =
        diag == LB_UNIT ? (lower ? UNIT_LOWER : UNIT_UPPER) : (lower ? LOWER : UPPER);
    const operand in_place = matrix_in(layout, LB_NO_TRANS, b, ldb);
    multiply_on_side(type, side, form, m, n, alpha, matrix_in(layout, trans, a, lda), in_place,
                     NULL, in_place);
}

static void gemmt(int type, int layout, int uplo, int transa, int transb, int64_t n, int64_t k,
                  const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
                  const void *beta, void *c, int64_t ldc)
{
    struct product p = blas_product(type, n, n, k, alpha, matrix_in(layout, transa, a, lda),
                                    matrix_in(layout, transb, b, ldb), beta,
                                    matrix_in(layout, LB_NO_TRANS, c, ldc));
    *(uplo == LB_LOWER ? &p.shape.highest : &p.shape.lowest) = 0;
    compute(&p);
}

#define EACH_TYPE "blas/level3.h"
#include "blas/each_type.h"
