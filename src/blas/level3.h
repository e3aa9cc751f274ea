/* Level 3 for elements of type T, as each_type.h names them. BLAS cannot say that memory ran out,
   so each routine then takes a way that needs none, and gives the same bits. */

void BLAS(gemm)(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k, T alpha,
                const T *a, int64_t lda, const T *b, int64_t ldb, T beta, T *c, int64_t ldc)
{
    if (lb_gemm(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) !=
        LB_NO_MEMORY)
        return;
    /* One row at a time. */
    int by_rows = layout == LB_ROW_MAJOR, turned = transa == LB_TRANS || transa == LB_CONJ_TRANS;
    (void)lb_gemm_batch(layout, transa, transb, 1, n, k, alpha, a, lda, by_rows != turned ? lda : 1,
                        b, ldb, 0, beta, c, ldc, by_rows ? ldc : 1, m);
}

void BLAS(trsm)(int layout, int side, int uplo, int trans, int diag, int64_t m, int64_t n, T alpha,
                const T *a, int64_t lda, T *b, int64_t ldb)
{
    if (lb_trsm(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb) != LB_NO_MEMORY)
        return;
    /* One right-hand side at a time. */
    int left = side == LB_LEFT;
    int64_t stride = left == (layout == LB_COL_MAJOR) ? ldb : 1;
    (void)lb_trsm_batch(layout, side, uplo, trans, diag, left ? m : 1, left ? 1 : n, alpha, a, lda,
                        0, b, ldb, stride, left ? n : m);
}
