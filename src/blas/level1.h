/* The routines that take vectors entry by entry, for elements of type T. */

static inline struct vectors TYPED(pair)(int64_t n, const T *x, int64_t incx, T *y, int64_t incy,
                                         const void *factors)
{
    return (struct vectors){n, (T *)FIRST(x, n, incx), FIRST(y, n, incy), incx, incy, factors};
}

void BLAS(axpy)(int64_t n, T alpha, const T *x, int64_t incx, T *y, int64_t incy)
{
    if (n <= 0 || scaling_by(&alpha, TYPE) == BY_ZERO)
        return;
    const struct vectors v = TYPED(pair)(n, x, incx, y, incy, &alpha);
    for_each_entry(kernels_for(TYPE)->axpy, TYPE, &v);
}

void BLAS(scal)(int64_t n, T alpha, T *x, int64_t incx)
{
    if (n > 0 && incx > 0 && scaling_by(&alpha, TYPE) != BY_ONE)
        for_each_entry(kernels_for(TYPE)->scal, TYPE,
                       &(struct vectors){n, x, x, incx, incx, &alpha});
}

void BLAS(swap)(int64_t n, T *x, int64_t incx, T *y, int64_t incy)
{
    if (n <= 0)
        return;
    const struct vectors v = TYPED(pair)(n, x, incx, y, incy, NULL);
    for_each_entry(kernels_for(TYPE)->swap, TYPE, &v);
}

void BLAS(copy)(int64_t n, const T *x, int64_t incx, T *y, int64_t incy)
{
    if (n <= 0)
        return;
    x = FIRST(x, n, incx);
    y = FIRST(y, n, incy);
    if (incx == 1 && incy == 1)
        memmove(y, x, (size_t)n * sizeof(T));
    else
        for (int64_t i = 0; i < n; i++)
            memmove(y + i * incy, x + i * incx, sizeof(T));
}

int64_t BLAS(iamax)(int64_t n, const T *x, int64_t incx)
{
    if (n <= 0 || incx <= 0)
        return 0;
    const fp_mode saved = enter_default_mode();
    const int64_t place = kernels_for(TYPE)->largest(n, x, incx);
    restore_mode(saved);
    return place + 1;
}

/* An operation with real factors treats the parts of complex numbers alike. */
static inline void TYPED(for_each_part)(vector_kernel *kernel, struct vectors v)
{
    if (PARTS == 1 || (v.incx == 1 && v.incy == 1)) {
        v.n *= PARTS;
        for_each_entry(kernel, part_type(TYPE), &v);
        return;
    }
    for (int k = 0; k < PARTS; k++)
        for_each_entry(kernel, part_type(TYPE),
                       &(struct vectors){v.n, (R *)v.x + k, (R *)v.y + k, v.incx * PARTS,
                                         v.incy * PARTS, v.factors});
}

static inline void TYPED(rotate)(int64_t n, T *x, int64_t incx, T *y, int64_t incy, const R by[4])
{
    if (n > 0)
        TYPED(for_each_part)
    (kernels_for(part_type(TYPE))->rotate, TYPED(pair)(n, x, incx, y, incy, by));
}

void BLAS(rot)(int64_t n, T *x, int64_t incx, T *y, int64_t incy, R c, R s)
{
    TYPED(rotate)(n, x, incx, y, incy, (const R[]){c, s, -s, c});
}

#if PARTS == 1
/* The first parameter says which entries of the matrix the others give, column by column. */
void BLAS(rotm)(int64_t n, T *x, int64_t incx, T *y, int64_t incy, const T *h)
{
    if (h[0] == -2)
        return;
    const bool has_diagonal = scaling_by(h, TYPE) != BY_ZERO;
    const bool has_others = !has_diagonal || signbit(h[0]);
    TYPED(rotate)
    (n, x, incx, y, incy,
     (const T[]){has_diagonal ? h[1] : 1, has_others ? h[3] : 1, has_others ? h[2] : -1,
                 has_diagonal ? h[4] : 1});
}
#else
void BLAS(real_scal)(int64_t n, R alpha, T *x, int64_t incx)
{
    if (n > 0 && incx > 0 && scaling_by(&alpha, part_type(TYPE)) != BY_ONE)
        TYPED(for_each_part)
    (kernels_for(part_type(TYPE))->scal, (struct vectors){n, x, x, incx, incx, &alpha});
}
#endif
