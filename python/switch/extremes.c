/* maximum, minimum, fmax and fmin. NumPy's choose between the zeros, and among NaNs, by an
   element's place in a vector. Here -0 is less than +0, and a NaN result is the positive quiet one.

   A float's key is an integer that has its order, and that of a NaN is beyond all others: above
   them if NaNs are to win, and below if they are to lose. So each function is a maximum of keys,
   which a compiler can vectorise, in a reduction too. A minimum is that of the negated floats. */
#include "pairs.h"

#include "runtime/vectorised.h"

/* These choose by masks, since GCC makes branches of conditions here, and does not vectorise. */
#define KEYS(type, word, GREATEST, INFINITE, QUIET_NAN)                                 \
    INLINE word ordered_##type(word x) { return x ^ (-(word)(x < 0) & GREATEST); }      \
                                                                                        \
    INLINE word key_##type(const char *at, word sign, word of_nan)                      \
    {                                                                                   \
        word x = 0;                                                                     \
        memcpy(&x, at, sizeof x);                                                       \
        const word is_nan = -(word)((x & GREATEST) > INFINITE);                         \
        return (of_nan & is_nan) | (ordered_##type(x ^ sign) & ~is_nan);                \
    }                                                                                   \
                                                                                        \
    INLINE void store_##type(char *at, word key, word sign, word of_nan)                \
    {                                                                                   \
        const word is_nan = -(word)(key == of_nan);                                     \
        const word x = (QUIET_NAN & is_nan) | ((ordered_##type(key) ^ sign) & ~is_nan); \
        memcpy(at, &x, sizeof x);                                                       \
    }

#define EXTREME(name, type, word, sign, of_nan)                                      \
    INLINE void one_##name##_##type(const char *a, const char *b, char *y)           \
    {                                                                                \
        const word p = key_##type(a, sign, of_nan), q = key_##type(b, sign, of_nan); \
        store_##type(y, p > q ? p : q, sign, of_nan);                                \
    }                                                                                \
    PAIRS(one_##name##_##type, (npy_intp)sizeof(word))                               \
                                                                                     \
    INLINE void reduce_##name##_##type(char *const x[], npy_intp n, npy_intp step)   \
    {                                                                                \
        word most = key_##type(x[0], sign, of_nan);                                  \
        for (npy_intp i = 0; i < n; i++) {                                           \
            const word q = key_##type(x[1] + i * step, sign, of_nan);                \
            most = q > most ? q : most;                                              \
        }                                                                            \
        store_##type(x[2], most, sign, of_nan);                                      \
    }                                                                                \
                                                                                     \
    VECTORISED UFUNC_LOOP(name##_##type)                                             \
    {                                                                                \
        if (steps[0] || !is_chained(x, steps))                                       \
            pairs_one_##name##_##type(x, *n, steps);                                 \
        else if (steps[1] == sizeof(word))                                           \
            reduce_##name##_##type(x, *n, sizeof(word));                             \
        else                                                                         \
            reduce_##name##_##type(x, *n, steps[1]);                                 \
    }

#define EXTREMES(type, word, LEAST, GREATEST, INFINITE, QUIET_NAN) \
    KEYS(type, word, GREATEST, INFINITE, QUIET_NAN)                \
    EXTREME(maximum, type, word, 0, GREATEST)                      \
    EXTREME(minimum, type, word, LEAST, GREATEST)                  \
    EXTREME(fmax, type, word, 0, LEAST)                            \
    EXTREME(fmin, type, word, LEAST, LEAST)

EXTREMES(f32, int32_t, INT32_MIN, INT32_MAX, 0x7f800000, 0x7fc00000)
EXTREMES(f64, int64_t, INT64_MIN, INT64_MAX, 0x7ff0000000000000, 0x7ff8000000000000)

const struct named_loop extremes[] = {NAMED(maximum_f32), NAMED(maximum_f64), NAMED(minimum_f32),
                                      NAMED(minimum_f64), NAMED(fmax_f32),    NAMED(fmax_f64),
                                      NAMED(fmin_f32),    NAMED(fmin_f64),    {NULL, NULL, NULL}};
