/* Complex multiply and square. NumPy fuses them where the processor can. These never do, so they
   have the bits of NumPy's scalars, Python's numbers and C's, on x86-64: a b = b a, and a conj(a)
   is real. */
#include "switch.h"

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

PRODUCTS(cf32, float)
PRODUCTS(cf64, double)

const struct named_loop products[] = {NAMED(multiply_cf32),
                                      NAMED(multiply_cf64),
                                      NAMED(square_cf32),
                                      NAMED(square_cf64),
                                      {NULL, NULL}};
