/* Level 2 for elements of type T, as each_type.h names them. */

/* Unlike gemm, BLAS's gemv leaves y alone if A is empty. */
void BLAS(gemv)(int layout, int trans, int64_t m, int64_t n, T alpha, const T *a, int64_t lda,
                const T *x, int64_t incx, T beta, T *y, int64_t incy)
{
    const int64_t rows = is_transposing(trans) ? n : m, terms = is_transposing(trans) ? m : n;
    struct product p = blas_product(TYPE, rows, 1, terms, &alpha, matrix_in(layout, trans, a, lda),
                                    column_in(x, incx, terms), &beta, column_in(y, incy, rows));
    if (terms)
        compute(&p);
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

/* Products. */

static inline void TYPED(add_product)(struct matrix *a, T alpha, const T *x, int64_t incx, T beta,
                                      T *y, int64_t incy, bool is_full)
{
    const int64_t m = a->transposed ? a->columns : a->rows,
                  n = a->transposed ? a->rows : a->columns;
    if (!m || !n)
        return;
    const bool has_terms = scaling_by(&alpha, TYPE) != BY_ZERO;
    const struct matrix_vector p = {
        *a, has_terms ? FIRST(x, n, incx) : x, FIRST(y, m, incy), incx, incy, &alpha};
    lb_blas_add_product(TYPE, &p, &beta, is_full);
}

void BLAS(gbmv)(int layout, int trans, int64_t m, int64_t n, int64_t kl, int64_t ku, T alpha,
                const T *a, int64_t lda, const T *x, int64_t incx, T beta, T *y, int64_t incy)
{
    struct matrix band = full_matrix(layout, m, n, a, lda);
    keep_band(&band, layout == LB_ROW_MAJOR ? ku : kl, layout == LB_ROW_MAJOR ? kl : ku, sizeof(T));
    apply_trans(&band, layout, trans);
    TYPED(add_product)(&band, alpha, x, incx, beta, y, incy, false);
}

void BLAS(hemv)(int layout, int uplo, int64_t n, T alpha, const T *a, int64_t lda, const T *x,
                int64_t incx, T beta, T *y, int64_t incy)
{
    struct matrix full = hermitian_matrix(layout, uplo, n, a, lda);
    TYPED(add_product)(&full, alpha, x, incx, beta, y, incy, true);
}

void BLAS(hbmv)(int layout, int uplo, int64_t n, int64_t k, T alpha, const T *a, int64_t lda,
                const T *x, int64_t incx, T beta, T *y, int64_t incy)
{
    struct matrix band = hermitian_matrix(layout, uplo, n, a, lda);
    keep_band(&band, band.below ? k : 0, band.above ? k : 0, sizeof(T));
    TYPED(add_product)(&band, alpha, x, incx, beta, y, incy, false);
}

void BLAS(hpmv)(int layout, int uplo, int64_t n, T alpha, const T *a, const T *x, int64_t incx,
                T beta, T *y, int64_t incy)
{
    struct matrix packed = hermitian_matrix(layout, uplo, n, a, 0);
    pack_triangle(&packed);
    TYPED(add_product)(&packed, alpha, x, incx, beta, y, incy, false);
}

static inline void TYPED(multiply_in_place)(struct matrix *a, T *x, int64_t incx, bool is_full)
{
    if (!a->rows)
        return;
    x = FIRST(x, a->rows, incx);
    lb_blas_multiply_in_place(TYPE, &(struct matrix_vector){*a, x, x, incx, incx, NULL}, is_full);
}

void BLAS(trmv)(int layout, int uplo, int trans, int diag, int64_t n, const T *a, int64_t lda, T *x,
                int64_t incx)
{
    struct matrix full = triangular_matrix(layout, uplo, trans, diag, n, a, lda);
    TYPED(multiply_in_place)(&full, x, incx, true);
}

void BLAS(tbmv)(int layout, int uplo, int trans, int diag, int64_t n, int64_t k, const T *a,
                int64_t lda, T *x, int64_t incx)
{
    struct matrix band = triangular_matrix(layout, uplo, trans, diag, n, a, lda);
    keep_band(&band, band.below ? k : 0, band.above ? k : 0, sizeof(T));
    TYPED(multiply_in_place)(&band, x, incx, false);
}

void BLAS(tpmv)(int layout, int uplo, int trans, int diag, int64_t n, const T *a, T *x,
                int64_t incx)
{
    struct matrix packed = triangular_matrix(layout, uplo, trans, diag, n, a, 0);
    pack_triangle(&packed);
    TYPED(multiply_in_place)(&packed, x, incx, false);
}

/* Updates. */

/* A += alpha x y^T, with y conjugated or not. Rank 2 then adds conj(alpha) y x^H. The stored
   columns of a row-major A are its rows, so there it is the second vector that runs down them. */
static inline void TYPED(update)(const struct matrix *a, int layout, int rank, bool conjugates,
                                 T alpha, const T *x, int64_t incx, const T *y, int64_t incy)
{
    const bool by_rows = layout == LB_ROW_MAJOR;
    if (!a->rows || !a->columns || scaling_by(&alpha, TYPE) == BY_ZERO)
        return;
    x = FIRST(x, by_rows ? a->columns : a->rows, incx);
    y = FIRST(y, by_rows ? a->rows : a->columns, incy);
    T other = alpha;
#if PARTS == 2
    other.im = -alpha.im;
#endif
    struct update u = {*a, rank, .conjugate_u = conjugates && by_rows,
                       .conjugate_v = conjugates && !by_rows, .u_is_second = by_rows};
    u.terms[by_rows] = (struct outer_product){by_rows ? &other : &alpha, x, y, incx, incy};
    u.terms[!by_rows] = (struct outer_product){by_rows ? &alpha : &other, y, x, incy, incx};
    lb_blas_update(TYPE, &u);
}

void BLAS(geru)(int layout, int64_t m, int64_t n, T alpha, const T *x, int64_t incx, const T *y,
                int64_t incy, T *a, int64_t lda)
{
    const struct matrix full = full_matrix(layout, m, n, a, lda);
    TYPED(update)(&full, layout, 1, false, alpha, x, incx, y, incy);
}

#if PARTS == 2
void BLAS(gerc)(int layout, int64_t m, int64_t n, T alpha, const T *x, int64_t incx, const T *y,
                int64_t incy, T *a, int64_t lda)
{
    const struct matrix full = full_matrix(layout, m, n, a, lda);
    TYPED(update)(&full, layout, 1, true, alpha, x, incx, y, incy);
}
#endif

static inline T TYPED(from_real)(R x)
{
    T z = {0};
    memcpy(&z, &x, sizeof x);
    return z;
}

void BLAS(her)(int layout, int uplo, int64_t n, R alpha, const T *x, int64_t incx, T *a,
               int64_t lda)
{
    const struct matrix full = hermitian_matrix(layout, uplo, n, a, lda);
    TYPED(update)(&full, layout, 1, true, TYPED(from_real)(alpha), x, incx, x, incx);
}

void BLAS(hpr)(int layout, int uplo, int64_t n, R alpha, const T *x, int64_t incx, T *a)
{
    struct matrix packed = hermitian_matrix(layout, uplo, n, a, 0);
    pack_triangle(&packed);
    TYPED(update)(&packed, layout, 1, true, TYPED(from_real)(alpha), x, incx, x, incx);
}

void BLAS(her2)(int layout, int uplo, int64_t n, T alpha, const T *x, int64_t incx, const T *y,
                int64_t incy, T *a, int64_t lda)
{
    const struct matrix full = hermitian_matrix(layout, uplo, n, a, lda);
    TYPED(update)(&full, layout, 2, true, alpha, x, incx, y, incy);
}

void BLAS(hpr2)(int layout, int uplo, int64_t n, T alpha, const T *x, int64_t incx, const T *y,
                int64_t incy, T *a)
{
    struct matrix packed = hermitian_matrix(layout, uplo, n, a, 0);
    pack_triangle(&packed);
    TYPED(update)(&packed, layout, 2, true, alpha, x, incx, y, incy);
}
