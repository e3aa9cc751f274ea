/* LAPACK's Cholesky factorisation for elements of type T, as each_type.h names them. */

int64_t BLAS(potrf)(int layout, int uplo, int64_t n, T *a, int64_t lda)
{
    int64_t minor = 0;
    return lb_potrf(layout, uplo, n, a, lda, &minor) == LB_NO_MEMORY ? NO_WORKSPACE : minor;
}
