/* The sums of level 1, for elements of type T. Their estimates raise exceptions that the results do
   not deserve, of which NumPy and Fortran programs would warn. So those are forgotten. */

/* Sets the result, and says whether it is certain. */
static inline bool TYPED(sum_quickly)(int operation, int64_t n, const T *x, const T *y, R *result)
{
    const struct quick_sum s = {operation, sizeof(R) == 8, n * PARTS, x, y};
    const fp_mode saved = hold_exceptions();
    const volatile R sum = (R)lb_quick_sums[lb_chosen_build_()](&s); /* before the mode changes */
    release_exceptions(saved);
    *result = sum;
    return !isnan(*result);
}

static inline bool TYPED(is_short)(int64_t n, bool contiguous)
{
    return n <= (contiguous ? FEW : FEW_TO_COPY) / PARTS;
}

static inline const T *TYPED(gathered)(int64_t n, const T *x, int64_t inc, T *copy)
{
    for (int64_t i = 0; inc != 1 && i < n; i++)
        copy[i] = x[i * inc];
    return inc == 1 ? x : copy;
}

static void TYPED(reduce)(int operation, int64_t n, const T *x, int64_t incx, const T *y,
                          int64_t incy, int result_type, void *result)
{
    const lb_reduction r = {operation, TYPE, result_type, 1, n, {0, incx}, {0, incy}, {0, 0}};
    const fp_mode saved = hold_exceptions();
    (void)lb_reduce(&r, x, y, result);
    release_exceptions(saved);
}

/* Each part of a complex product is a real one, with the parts of y in some order and signs. */
static inline bool TYPED(dot_quickly)(int operation, int64_t n, const T *x, int64_t incx,
                                      const T *y, int64_t incy, T *result)
{
    T copies[1 + PARTS][FEW_TO_COPY / PARTS];
    if (!TYPED(is_short)(n, PARTS == 1 && incx == 1 && incy == 1))
        return false;
    x = TYPED(gathered)(n, x, incx, copies[0]);
#if PARTS == 1
    return TYPED(sum_quickly)(operation, n, x, TYPED(gathered)(n, y, incy, copies[1]), result);
#else
    for (int64_t i = 0; i < n; i++) {
        const T z = y[i * incy];
        copies[1][i] = (T){z.re, operation == LB_DOTC ? z.im : -z.im};
        copies[2][i] = (T){z.im, operation == LB_DOTC ? -z.re : z.re};
    }
    return TYPED(sum_quickly)(LB_DOT, n, x, copies[1], &result->re) &&
           TYPED(sum_quickly)(LB_DOT, n, x, copies[2], &result->im);
#endif
}

static T TYPED(dot)(int operation, int64_t n, const T *x, int64_t incx, const T *y, int64_t incy)
{
    T result = {0};
    if (n <= 0)
        return result;
    x = FIRST(x, n, incx);
    y = FIRST(y, n, incy);
    if (!TYPED(dot_quickly)(operation, n, x, incx, y, incy, &result))
        TYPED(reduce)(operation, n, x, incx, y, incy, TYPE, &result);
    return result;
}

T BLAS(dotu)(int64_t n, const T *x, int64_t incx, const T *y, int64_t incy)
{
    return TYPED(dot)(LB_DOT, n, x, incx, y, incy);
}

#if PARTS == 2
T BLAS(dotc)(int64_t n, const T *x, int64_t incx, const T *y, int64_t incy)
{
    return TYPED(dot)(LB_DOTC, n, x, incx, y, incy);
}

R BLAS(abs1)(const T *z) { return BLAS(asum)(1, z, 1); }
#endif

R BLAS(nrm2)(int64_t n, const T *x, int64_t incx)
{
    R result = 0;
    if (n <= 0)
        return result;
    x = FIRST(x, n, incx);
    if (TYPED(is_short)(n, incx == 1)) {
        T copy[FEW_TO_COPY / PARTS];
        const T *near = TYPED(gathered)(n, x, incx, copy);
        if (TYPED(sum_quickly)(LB_NORM, n, near, near, &result))
            return result;
    }
    TYPED(reduce)(LB_NORM, n, x, incx, x, incx, part_type(TYPE), &result);
    return result;
}

/* lb_reduce has no sum of sizes, so they go to an accumulator a few at a time. */
static R TYPED(sum_of_sizes)(int64_t n, const T *x, int64_t incx)
{
    enum { MOST = 1024 / PARTS };
    R sizes[MOST * PARTS], result = 0;
    REAL(lb_accumulator) sum;
    REAL(lb_accumulator_clear)(&sum);
    const fp_mode saved = hold_exceptions();
    for (int64_t first = 0; first < n; first += MOST) {
        const int64_t count = least(n - first, MOST) * PARTS;
        for (int64_t i = 0; i < count; i++)
            sizes[i] = ABS(((const R *)(x + (first + i / PARTS) * incx))[i % PARTS]);
        (void)REAL(lb_accumulator_add)(&sum, (size_t)count, sizes);
    }
    (void)REAL(lb_accumulator_round)(&sum, &result);
    release_exceptions(saved);
    return result;
}

R BLAS(asum)(int64_t n, const T *x, int64_t incx)
{
    R result = 0;
    T copy[FEW_TO_COPY / PARTS];
    if (n <= 0 || incx <= 0)
        return result;
    if ((incx == 1 || TYPED(is_short)(n, false)) &&
        TYPED(sum_quickly)(LB_SUM, n, TYPED(gathered)(n, x, incx, copy), x, &result))
        return result;
    return TYPED(sum_of_sizes)(n, x, incx);
}

#if PARTS == 1 && BITS == 32
double BLAS(wide_dot)(int64_t n, const T *x, int64_t incx, const T *y, int64_t incy)
{
    double result = 0;
    if (n > 0)
        TYPED(reduce)
    (LB_DOT, n, FIRST(x, n, incx), incx, FIRST(y, n, incy), incy, LB_TYPE_F64, &result);
    return result;
}

T BLAS(offset_dot)(int64_t n, T offset, const T *x, int64_t incx, const T *y, int64_t incy)
{
    const lb_reduction r = {LB_DOT, TYPE, TYPE, 1, n, {0, incx}, {0, incy}, {0, 0}};
    lb_accumulator_f32 sum;
    lb_accumulator_clear_f32(&sum);
    (void)lb_accumulator_add_f32(&sum, 1, &offset);
    if (n > 0)
        (void)lb_accumulate(&r, FIRST(x, n, incx), FIRST(y, n, incy), &sum);
    (void)lb_accumulator_round_f32(&sum, &offset);
    return offset;
}
#endif
