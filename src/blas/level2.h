/* Level 2 for elements of type T, as each_type.h names them. */

/* Unlike gemm, BLAS's gemv leaves y alone if A is empty. */
void BLAS(gemv)(int layout, int trans, int64_t m, int64_t n, T alpha, const T *a, int64_t lda,
                const T *x, int64_t incx, T beta, T *y, int64_t incy)
{
    if (m && n)
        (void)lb_gemv(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

void BLAS(trsv)(int layout, int uplo, int trans, int diag, int64_t n, const T *a, int64_t lda, T *x,
                int64_t incx)
{
    (void)lb_trsv(layout, uplo, trans, diag, n, a, lda, x, incx);
}

void BLAS(tbsv)(int layout, int uplo, int trans, int diag, int64_t n, int64_t k, const T *a,
                int64_t lda, T *x, int64_t incx)
{
    (void)lb_tbsv(layout, uplo, trans, diag, n, k, a, lda, x, incx);
}

void BLAS(tpsv)(int layout, int uplo, int trans, int diag, int64_t n, const T *a, T *x,
                int64_t incx)
{
    (void)lb_tpsv(layout, uplo, trans, diag, n, a, x, incx);
}
