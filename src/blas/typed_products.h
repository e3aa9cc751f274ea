/* The products and Cholesky for elements of type T, as each_type.h names them. */

/* BLAS cannot say that memory ran out. One row at a time needs none, and gives the same bits. */
static lb_status CBLAS(gemm_anyhow)(int layout, int transa, int transb, int m, int n, int k,
                                    T alpha, const T *a, int lda, const T *b, int ldb, T beta, T *c,
                                    int ldc)
{
    lb_status status =
        lb_gemm(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    if (status != LB_NO_MEMORY)
        return status;
    int by_rows = layout == LB_ROW_MAJOR, turned = transa == LB_TRANS || transa == LB_CONJ_TRANS;
    return lb_gemm_batch(layout, transa, transb, 1, n, k, alpha, a, lda,
                         by_rows != turned ? lda : 1, b, ldb, 0, beta, c, ldc, by_rows ? ldc : 1,
                         m);
}

/* Unlike gemm, BLAS's gemv leaves y alone if A is empty. An empty batch only checks the arguments.
 */
static lb_status CBLAS(gemv_as_blas)(int layout, int trans, int m, int n, T alpha, const T *a,
                                     int lda, const T *x, int incx, T beta, T *y, int incy)
{
    return lb_gemv_batch(layout, trans, m, n, alpha, a, lda, 0, x, incx, 0, beta, y, incy, 0,
                         m && n);
}

LB_API void CBLAS(gemm)(int layout, int transa, int transb, int m, int n, int k, FACTOR alpha,
                        const T *a, int lda, const T *b, int ldb, FACTOR beta, T *c, int ldc)
{
    report_to_cblas(__func__, GEMM,
                    CBLAS(gemm_anyhow)(layout, transa, transb, m, n, k, VALUE(alpha), a, lda, b,
                                       ldb, VALUE(beta), c, ldc));
}

LB_API void CBLAS(gemv)(int layout, int trans, int m, int n, FACTOR alpha, const T *a, int lda,
                        const T *x, int incx, FACTOR beta, T *y, int incy)
{
    report_to_cblas(__func__, GEMV,
                    CBLAS(gemv_as_blas)(layout, trans, m, n, VALUE(alpha), a, lda, x, incx,
                                        VALUE(beta), y, incy));
}

LB_API void FORTRAN(gemm)(const char *transa, const char *transb, const int *m, const int *n,
                          const int *k, const T *alpha, const T *a, const int *lda, const T *b,
                          const int *ldb, const T *beta, T *c, const int *ldc)
{
    lb_status status = CBLAS(gemm_anyhow)(LB_COL_MAJOR, trans_of(transa), trans_of(transb), *m, *n,
                                          *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
    report_to_fortran(__func__, GEMM, status);
}

LB_API void FORTRAN(gemv)(const char *trans, const int *m, const int *n, const T *alpha, const T *a,
                          const int *lda, const T *x, const int *incx, const T *beta, T *y,
                          const int *incy)
{
    lb_status status = CBLAS(gemv_as_blas)(LB_COL_MAJOR, trans_of(trans), *m, *n, *alpha, a, *lda,
                                           x, *incx, *beta, y, *incy);
    report_to_fortran(__func__, GEMV, status);
}

LB_API void FORTRAN(potrf)(const char *uplo, const int *n, T *a, const int *lda, int *info)
{
    int64_t minor = 0;
    lb_status status = lb_potrf(LB_COL_MAJOR, uplo_of(uplo), *n, a, *lda, &minor);
    if (status == LB_SUCCESS || status == LB_NOT_POSITIVE_DEFINITE)
        *info = (int)minor;
    else
        *info = status == LB_NO_MEMORY ? NO_WORKSPACE : -report_to_fortran(__func__, POTRF, status);
}
