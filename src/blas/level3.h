/* Level 3 for elements of type T, as each_type.h names them. */

void BLAS(gemm)(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k, T alpha,
                const T *a, int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    struct product p = blas_product(TYPE, m, n, k, &alpha, matrix_in(layout, transa, a, lda),
                                    matrix_in(layout, transb, b, ldb), &beta,
                                    matrix_in(layout, LB_NO_TRANS, c, ldc));
    compute(&p);
}

void BLAS(gemmt)(int layout, int uplo, int transa, int transb, int64_t n, int64_t k, T alpha,
                 const T *a, int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    gemmt(TYPE, layout, uplo, transa, transb, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);
}

void BLAS(symm)(int layout, int side, int uplo, int64_t m, int64_t n, T alpha, const T *a,
                int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    symm(TYPE, SYMMETRIC, layout, side, uplo, m, n, &alpha, a, lda, b, ldb, &beta, c, ldc);
}

void BLAS(syrk)(int layout, int uplo, int trans, int64_t n, int64_t k, T alpha, const T *a,
                int64_t lda, T beta, T *c, int64_t ldc)
{
    gemmt(TYPE, layout, uplo, trans, turned(trans, SYMMETRIC), n, k, &alpha, a, lda, a, lda, &beta,
          c, ldc);
}

void BLAS(syr2k)(int layout, int uplo, int trans, int64_t n, int64_t k, T alpha, const T *a,
                 int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    const int transb = turned(trans, SYMMETRIC);
    gemmt(TYPE, layout, uplo, trans, transb, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);
    gemmt(TYPE, layout, uplo, trans, transb, n, k, &alpha, b, ldb, a, lda, or_one(NULL, TYPE), c,
          ldc);
}

void BLAS(trmm)(int layout, int side, int uplo, int trans, int diag, int64_t m, int64_t n, T alpha,
                const T *a, int64_t lda, T *b, int64_t ldb)
{
    trmm(TYPE, layout, side, uplo, trans, diag, m, n, &alpha, a, lda, b, ldb);
}

/* BLAS cannot say that memory ran out. One right-hand side at a time needs none, and gives the same
 * bits. */
void BLAS(trsm)(int layout, int side, int uplo, int trans, int diag, int64_t m, int64_t n, T alpha,
                const T *a, int64_t lda, T *b, int64_t ldb)
{
    if (lb_trsm(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb) != LB_NO_MEMORY)
        return;
    int left = side == LB_LEFT;
    int64_t stride = left == (layout == LB_COL_MAJOR) ? ldb : 1;
    (void)lb_trsm_batch(layout, side, uplo, trans, diag, left ? m : 1, left ? 1 : n, alpha, a, lda,
                        0, b, ldb, stride, left ? n : m);
}

#if PARTS == 2
void BLAS(hemm)(int layout, int side, int uplo, int64_t m, int64_t n, T alpha, const T *a,
                int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    symm(TYPE, HERMITIAN, layout, side, uplo, m, n, &alpha, a, lda, b, ldb, &beta, c, ldc);
}

static void TYPED(make_diagonal_real)(int64_t n, T *c, int64_t ldc)
{
    for (int64_t i = 0; i < n; i++)
        c[i * ldc + i].im = 0;
}

/* C = alpha op(A) op(B)^H + beta C. The imaginary parts of the diagonal count as zeros and become
   zeros, unless there is nothing to do. */
static void TYPED(hermitian_update)(int layout, int uplo, int trans, int64_t n, int64_t k, T alpha,
                                    const T *a, int64_t lda, const T *b, int64_t ldb, T beta, T *c,
                                    int64_t ldc)
{
    if ((k == 0 || scaling_by(&alpha, TYPE) == BY_ZERO) && scaling_by(&beta, TYPE) == BY_ONE)
        return;
    TYPED(make_diagonal_real)(n, c, ldc);
    gemmt(TYPE, layout, uplo, trans, turned(trans, HERMITIAN), n, k, &alpha, a, lda, b, ldb, &beta,
          c, ldc);
    TYPED(make_diagonal_real)(n, c, ldc);
}

void BLAS(herk)(int layout, int uplo, int trans, int64_t n, int64_t k, R alpha, const T *a,
                int64_t lda, R beta, T *c, int64_t ldc)
{
    TYPED(hermitian_update)
    (layout, uplo, trans, n, k, (T){alpha, 0}, a, lda, a, lda, (T){beta, 0}, c, ldc);
}

void BLAS(her2k)(int layout, int uplo, int trans, int64_t n, int64_t k, T alpha, const T *a,
                 int64_t lda, const T *b, int64_t ldb, R beta, T *c, int64_t ldc)
{
    TYPED(hermitian_update)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, (T){beta, 0}, c, ldc);
    TYPED(hermitian_update)
    (layout, uplo, trans, n, k, (T){alpha.re, -alpha.im}, b, ldb, a, lda, (T){1, 0}, c, ldc);
}
#endif
