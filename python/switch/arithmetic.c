/* The arithmetic whose bits depend on how NumPy was compiled for a processor, by NumPy's formulas,
   and so with its signs of zero and its warnings.

   NumPy fuses complex products and quotients where it can. These never do, so they have the bits of
   its scalars on x86-64, where a b = b a, and a conj(a) is real. And the sum or product of two NaNs
   is whichever the compiler put first. Here it is the positive quiet one. */
#include "pairs.h"

#include <math.h>

/* GCC's vectoriser would fuse a complex product in spite of our flags, if the target had FMA. */
#if defined(__x86_64__) && defined(__gnu_linux__)
#define WITHOUT_FMA __attribute__((target_clones("avx2", "default")))
#elif defined(__aarch64__) && defined(__ARM_FEATURE_COMPLEX) && !defined(__clang__)
#define WITHOUT_FMA __attribute__((optimize("no-tree-vectorize")))
#else
#define WITHOUT_FMA
#endif

#define CANONICAL(x) ((x) == (x) ? (x) : (__typeof__(x))NAN)

/* NumPy's own loop keeps a reduction's order and a chain's speed. A chain's NaNs are at its end. */
#define COMMUTING(name, real, parts)                                          \
    PAIRS(one_##name, (parts) * (npy_intp)sizeof(real))                       \
    static PyUFuncGenericFunction numpy_##name;                               \
                                                                              \
    WITHOUT_FMA UFUNC_LOOP(name)                                              \
    {                                                                         \
        if (*n < 2 || !is_chained(x, steps)) {                                \
            pairs_one_##name(x, *n, steps);                                   \
            return;                                                           \
        }                                                                     \
        numpy_##name(x, n, steps, data);                                      \
        for (int part = 0; part < (parts); part++)                            \
            for (npy_intp i = steps[2] ? *n - 1 : 0;                          \
                 i >= 0 && isnan(((real *)(x[2] + i * steps[2]))[part]); i--) \
                ((real *)(x[2] + i * steps[2]))[part] = (real)NAN;            \
    }

#define SUMS_AND_PRODUCTS(type, real)                                                      \
    INLINE void one_add_##type(const char *a, const char *b, char *y)                      \
    {                                                                                      \
        const real sum = *(const real *)a + *(const real *)b;                              \
        *(real *)y = CANONICAL(sum);                                                       \
    }                                                                                      \
                                                                                           \
    INLINE void one_multiply_##type(const char *a, const char *b, char *y)                 \
    {                                                                                      \
        const real product = *(const real *)a * *(const real *)b;                          \
        *(real *)y = CANONICAL(product);                                                   \
    }                                                                                      \
                                                                                           \
    INLINE void one_add_c##type(const char *a, const char *b, char *y)                     \
    {                                                                                      \
        one_add_##type(a, b, y);                                                           \
        one_add_##type(a + sizeof(real), b + sizeof(real), y + sizeof(real));              \
    }                                                                                      \
                                                                                           \
    INLINE void one_multiply_c##type(const char *a, const char *b, char *y)                \
    {                                                                                      \
        const real *z = (const real *)a, *w = (const real *)b;                             \
        const real re = z[0] * w[0] - z[1] * w[1], im = z[0] * w[1] + z[1] * w[0];         \
        ((real *)y)[0] = CANONICAL(re);                                                    \
        ((real *)y)[1] = CANONICAL(im);                                                    \
    }                                                                                      \
                                                                                           \
    COMMUTING(add_##type, real, 1)                                                         \
    COMMUTING(multiply_##type, real, 1)                                                    \
    COMMUTING(add_c##type, real, 2)                                                        \
    PAIRS(one_multiply_c##type, 2 * (npy_intp)sizeof(real))                                \
                                                                                           \
    WITHOUT_FMA UFUNC_LOOP(multiply_c##type) { pairs_one_multiply_c##type(x, *n, steps); } \
                                                                                           \
    UFUNC_LOOP(square_c##type)                                                             \
    {                                                                                      \
        multiply_c##type((char *[]){x[0], x[0], x[1]}, n,                                  \
                         (npy_intp[]){steps[0], steps[0], steps[1]}, data);                \
    }

/* Smith's method (CACM 5, 1962). r is the ratio of the divisor's smaller part to its larger. */
#define QUOTIENTS(type, real, fabs)                                                            \
    UFUNC_LOOP(divide_##type)                                                                  \
    {                                                                                          \
        for (npy_intp i = 0; i < *n; i++) {                                                    \
            const real *z = (real *)(x[0] + i * steps[0]), *w = (real *)(x[1] + i * steps[1]); \
            const real a = z[0], b = z[1], c = w[0], d = w[1];                                 \
            real *y = (real *)(x[2] + i * steps[2]);                                           \
            if (c == 0 && d == 0) {                                                            \
                y[0] = a / fabs(c), y[1] = b / fabs(d);                                        \
            } else if (fabs(c) >= fabs(d)) {                                                   \
                const real r = d / c, scale = 1 / (c + d * r);                                 \
                y[0] = (a + b * r) * scale, y[1] = (b - a * r) * scale;                        \
            } else {                                                                           \
                const real r = c / d, scale = 1 / (d + c * r);                                 \
                y[0] = (a * r + b) * scale, y[1] = (b * r - a) * scale;                        \
            }                                                                                  \
        }                                                                                      \
    }                                                                                          \
                                                                                               \
    UFUNC_LOOP(reciprocal_##type)                                                              \
    {                                                                                          \
        for (npy_intp i = 0; i < *n; i++) {                                                    \
            const real *w = (real *)(x[0] + i * steps[0]), c = w[0], d = w[1];                 \
            real *y = (real *)(x[1] + i * steps[1]);                                           \
            if (fabs(c) >= fabs(d)) {                                                          \
                const real r = d / c, under = c + d * r;                                       \
                y[0] = 1 / under, y[1] = -r / under;                                           \
            } else {                                                                           \
                const real r = c / d, under = d + c * r;                                       \
                y[0] = r / under, y[1] = -1 / under;                                           \
            }                                                                                  \
        }                                                                                      \
    }

SUMS_AND_PRODUCTS(f32, float)
SUMS_AND_PRODUCTS(f64, double)
QUOTIENTS(cf32, float, fabsf)
QUOTIENTS(cf64, double, fabs)

#define KEEPING(loop)              \
    {                              \
#loop, loop, &numpy_##loop \
    }

const struct named_loop arithmetic[] = {
    KEEPING(add_f32),       KEEPING(add_f64),       KEEPING(add_cf32),    KEEPING(add_cf64),
    KEEPING(multiply_f32),  KEEPING(multiply_f64),  NAMED(multiply_cf32), NAMED(multiply_cf64),
    NAMED(square_cf32),     NAMED(square_cf64),     NAMED(divide_cf32),   NAMED(divide_cf64),
    NAMED(reciprocal_cf32), NAMED(reciprocal_cf64), {NULL, NULL, NULL}};
