/* NumPy's complex products and quotients, with its formulas and so its signs of zero and warnings.
   It fuses them where the processor can. These never do, so they have the bits of its scalars on
   x86-64, where a b = b a, and a conj(a) is real. */
#include "switch.h"

#include <math.h>

/* GCC's vectoriser would fuse a complex product in spite of our flags, if the target had FMA. */
#if defined(__x86_64__) && defined(__gnu_linux__)
#define WITHOUT_FMA __attribute__((target_clones("avx2", "default")))
#elif defined(__aarch64__) && defined(__ARM_FEATURE_COMPLEX) && !defined(__clang__)
#define WITHOUT_FMA __attribute__((optimize("no-tree-vectorize")))
#else
#define WITHOUT_FMA
#endif

#define PRODUCTS(type, real)                                                              \
    static inline __attribute__((always_inline)) void each_##type(                        \
        char **x, npy_intp n, npy_intp a_step, npy_intp b_step, npy_intp y_step)          \
    {                                                                                     \
        const char *a = x[0], *b = x[1];                                                  \
        char *y = x[2];                                                                   \
        for (npy_intp i = 0; i < n; i++, a += a_step, b += b_step, y += y_step) {         \
            const real *z = (const real *)a, *w = (const real *)b;                        \
            const real re = z[0] * w[0] - z[1] * w[1], im = z[0] * w[1] + z[1] * w[0];    \
            ((real *)y)[0] = re;                                                          \
            ((real *)y)[1] = im;                                                          \
        }                                                                                 \
    }                                                                                     \
                                                                                          \
    WITHOUT_FMA static void products_##type(char **x, npy_intp n, npy_intp a, npy_intp b, \
                                            npy_intp y)                                   \
    {                                                                                     \
        const npy_intp size = 2 * sizeof(real);                                           \
        if (a == size && b == size && y == size)                                          \
            each_##type(x, n, size, size, size);                                          \
        else if (a == size && !b && y == size)                                            \
            each_##type(x, n, size, 0, size);                                             \
        else if (!a && b == size && y == size)                                            \
            each_##type(x, n, 0, size, size);                                             \
        else                                                                              \
            each_##type(x, n, a, b, y);                                                   \
    }                                                                                     \
                                                                                          \
    static void multiply_##type(char **x, const npy_intp *n, const npy_intp *steps,       \
                                void *Py_UNUSED(data))                                    \
    {                                                                                     \
        products_##type(x, *n, steps[0], steps[1], steps[2]);                             \
    }                                                                                     \
                                                                                          \
    static void square_##type(char **x, const npy_intp *n, const npy_intp *steps,         \
                              void *Py_UNUSED(data))                                      \
    {                                                                                     \
        products_##type((char *[]){x[0], x[0], x[1]}, *n, steps[0], steps[0], steps[1]);  \
    }

/* Smith's method (CACM 5, 1962). r is the ratio of the divisor's smaller part to its larger. */
#define QUOTIENTS(type, real, fabs)                                                            \
    static void divide_##type(char **x, const npy_intp *n, const npy_intp *steps,              \
                              void *Py_UNUSED(data))                                           \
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
    static void reciprocal_##type(char **x, const npy_intp *n, const npy_intp *steps,          \
                                  void *Py_UNUSED(data))                                       \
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

PRODUCTS(cf32, float)
PRODUCTS(cf64, double)
QUOTIENTS(cf32, float, fabsf)
QUOTIENTS(cf64, double, fabs)

const struct named_loop arithmetic[] = {
    NAMED(multiply_cf32),   NAMED(multiply_cf64),   NAMED(square_cf32),
    NAMED(square_cf64),     NAMED(divide_cf32),     NAMED(divide_cf64),
    NAMED(reciprocal_cf32), NAMED(reciprocal_cf64), {NULL, NULL}};
