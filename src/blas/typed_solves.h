/* The solves for elements of type T, as each_type.h names them. */

/* BLAS cannot say that memory ran out. Solving for one right-hand side at a time needs none, and
   gives the same bits. */
static lb_status CBLAS(trsm_anyhow)(int layout, int side, int uplo, int trans, int diag, int m,
                                    int n, T alpha, const T *a, int lda, T *b, int ldb)
{
    lb_status status = lb_trsm(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
    if (status != LB_NO_MEMORY)
        return status;
    int left = side == LB_LEFT;
    int64_t stride = left == (layout == LB_COL_MAJOR) ? ldb : 1;
    return lb_trsm_batch(layout, side, uplo, trans, diag, left ? m : 1, left ? 1 : n, alpha, a, lda,
                         0, b, ldb, stride, left ? n : m);
}

LB_API void CBLAS(trsv)(int layout, int uplo, int trans, int diag, int n, const T *a, int lda, T *x,
                        int incx)
{
    report_to_cblas(__func__, TRSV, lb_trsv(layout, uplo, trans, diag, n, a, lda, x, incx));
}

LB_API void CBLAS(tpsv)(int layout, int uplo, int trans, int diag, int n, const T *a, T *x,
                        int incx)
{
    report_to_cblas(__func__, TPSV, lb_tpsv(layout, uplo, trans, diag, n, a, x, incx));
}

LB_API void CBLAS(tbsv)(int layout, int uplo, int trans, int diag, int n, int k, const T *a,
                        int lda, T *x, int incx)
{
    report_to_cblas(__func__, TBSV, lb_tbsv(layout, uplo, trans, diag, n, k, a, lda, x, incx));
}

LB_API void CBLAS(trsm)(int layout, int side, int uplo, int trans, int diag, int m, int n,
                        FACTOR alpha, const T *a, int lda, T *b, int ldb)
{
    report_to_cblas(
        __func__, TRSM,
        CBLAS(trsm_anyhow)(layout, side, uplo, trans, diag, m, n, VALUE(alpha), a, lda, b, ldb));
}

LB_API void FORTRAN(trsv)(const char *uplo, const char *trans, const char *diag, const int *n,
                          const T *a, const int *lda, T *x, const int *incx)
{
    lb_status status =
        lb_trsv(LB_COL_MAJOR, uplo_of(uplo), trans_of(trans), diag_of(diag), *n, a, *lda, x, *incx);
    report_to_fortran(__func__, TRSV, status);
}

LB_API void FORTRAN(tpsv)(const char *uplo, const char *trans, const char *diag, const int *n,
                          const T *a, T *x, const int *incx)
{
    lb_status status =
        lb_tpsv(LB_COL_MAJOR, uplo_of(uplo), trans_of(trans), diag_of(diag), *n, a, x, *incx);
    report_to_fortran(__func__, TPSV, status);
}

LB_API void FORTRAN(tbsv)(const char *uplo, const char *trans, const char *diag, const int *n,
                          const int *k, const T *a, const int *lda, T *x, const int *incx)
{
    lb_status status = lb_tbsv(LB_COL_MAJOR, uplo_of(uplo), trans_of(trans), diag_of(diag), *n, *k,
                               a, *lda, x, *incx);
    report_to_fortran(__func__, TBSV, status);
}

LB_API void FORTRAN(trsm)(const char *side, const char *uplo, const char *trans, const char *diag,
                          const int *m, const int *n, const T *alpha, const T *a, const int *lda,
                          T *b, const int *ldb)
{
    lb_status status =
        CBLAS(trsm_anyhow)(LB_COL_MAJOR, side_of(side), uplo_of(uplo), trans_of(trans),
                           diag_of(diag), *m, *n, *alpha, a, *lda, b, *ldb);
    report_to_fortran(__func__, TRSM, status);
}
