/* maximum, minimum, fmax and fmin. NumPy's choose between the zeros, and among NaNs, by an
   element's place in a vector. Here -0 is less than +0, and a NaN result is the positive quiet one.

   A float's key is an integer that has its order, and that of a NaN is beyond all others: above
   them if NaNs are to win, and below if they are to lose. So each function is a maximum of keys,
   which a compiler can vectorise, in a reduction too. A minimum is that of the negated floats. */
#include "switch.h"

#include "runtime/vectorised.h"

#define INLINED static inline __attribute__((always_inline))

#define EXTREMES(type, word, LEAST, GREATEST, INFINITE, QUIET_NAN)                                \
    INLINED word key_##type(const char *at, word sign, word of_nan)                               \
    {                                                                                             \
        word x = 0;                                                                               \
        memcpy(&x, at, sizeof x);                                                                 \
        x ^= sign;                                                                                \
        return (x & GREATEST) > INFINITE ? of_nan : x < 0 ? x ^ GREATEST : x;                     \
    }                                                                                             \
                                                                                                  \
    INLINED void store_##type(char *at, word key, word sign, word of_nan)                         \
    {                                                                                             \
        const word x = key == of_nan ? QUIET_NAN : (key < 0 ? key ^ GREATEST : key) ^ sign;       \
        memcpy(at, &x, sizeof x);                                                                 \
    }                                                                                             \
                                                                                                  \
    INLINED void pairs_##type(char **x, npy_intp n, npy_intp a_step, npy_intp b_step,             \
                              npy_intp y_step, word sign, word of_nan)                            \
    {                                                                                             \
        char *const a = x[0], *const b = x[1], *const y = x[2];                                   \
        for (npy_intp i = 0; i < n; i++) {                                                        \
            const word p = key_##type(a + i * a_step, sign, of_nan);                              \
            const word q = key_##type(b + i * b_step, sign, of_nan);                              \
            store_##type(y + i * y_step, p > q ? p : q, sign, of_nan);                            \
        }                                                                                         \
    }                                                                                             \
                                                                                                  \
    INLINED void reduce_##type(char **x, npy_intp n, npy_intp step, word sign, word of_nan)       \
    {                                                                                             \
        word most = key_##type(x[0], sign, of_nan);                                               \
        for (npy_intp i = 0; i < n; i++) {                                                        \
            const word q = key_##type(x[1] + i * step, sign, of_nan);                             \
            most = q > most ? q : most;                                                           \
        }                                                                                         \
        store_##type(x[2], most, sign, of_nan);                                                   \
    }                                                                                             \
                                                                                                  \
    VECTORISED static void extreme_##type(char **x, npy_intp n, const npy_intp *steps, word sign, \
                                          word of_nan)                                            \
    {                                                                                             \
        const npy_intp size = sizeof(word), a = steps[0], b = steps[1], y = steps[2];             \
        if (x[0] == x[2] && !a && !y && b == size)                                                \
            reduce_##type(x, n, size, sign, of_nan);                                              \
        else if (x[0] == x[2] && !a && !y)                                                        \
            reduce_##type(x, n, b, sign, of_nan);                                                 \
        else if (a == size && b == size && y == size)                                             \
            pairs_##type(x, n, size, size, size, sign, of_nan);                                   \
        else if (a == size && !b && y == size)                                                    \
            pairs_##type(x, n, size, 0, size, sign, of_nan);                                      \
        else if (!a && b == size && y == size)                                                    \
            pairs_##type(x, n, 0, size, size, sign, of_nan);                                      \
        else                                                                                      \
            pairs_##type(x, n, a, b, y, sign, of_nan);                                            \
    }                                                                                             \
                                                                                                  \
    LOOP(maximum, type, 0, GREATEST)                                                              \
    LOOP(minimum, type, LEAST, GREATEST)                                                          \
    LOOP(fmax, type, 0, LEAST)                                                                    \
    LOOP(fmin, type, LEAST, LEAST)

#define LOOP(name, type, sign, of_nan)                                            \
    static void name##_##type(char **x, const npy_intp *n, const npy_intp *steps, \
                              void *Py_UNUSED(data))                              \
    {                                                                             \
        extreme_##type(x, *n, steps, sign, of_nan);                               \
    }

EXTREMES(f32, int32_t, INT32_MIN, INT32_MAX, 0x7f800000, 0x7fc00000)
EXTREMES(f64, int64_t, INT64_MIN, INT64_MAX, 0x7ff0000000000000, 0x7ff8000000000000)

const struct named_loop extremes[] = {NAMED(maximum_f32), NAMED(maximum_f64), NAMED(minimum_f32),
                                      NAMED(minimum_f64), NAMED(fmax_f32),    NAMED(fmax_f64),
                                      NAMED(fmin_f32),    NAMED(fmin_f64),    {NULL, NULL}};
