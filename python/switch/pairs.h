/* A loop of two arguments that the compiler vectorises, for the usual strides. */
#pragma once

#include "switch.h"

#include "lanes/inline.h"

/* Whether it is a reduce or an accumulate. In any other call, NumPy has copied each operand that a
   result would overwrite too soon. */
INLINE bool is_chained(char *const x[], const npy_intp steps[])
{
    return feeds_back(x[0], steps[0], x[2], steps[2]);
}

/* Clang takes the hint as an order, and warns wherever it cannot obey. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Defines pairs_ONE(x, n, steps), where ONE(a, b, y) writes one result of `size` bytes. */
#define PAIRS(one, size)                                                                       \
    INLINE void apart_##one(char *const x[], npy_intp n, npy_intp a_step, npy_intp b_step)     \
    {                                                                                          \
        char *const a = x[0], *const b = x[1], *const y = x[2];                                \
        _Alignas(double) char same[size];                                                      \
        memcpy(same, a_step ? b : a, size);                                                    \
        INDEPENDENT                                                                            \
        for (npy_intp i = 0; i < n; i++)                                                       \
            one(a_step ? a + i *a_step : same, b_step ? b + i *b_step : same, y + i * (size)); \
    }                                                                                          \
                                                                                               \
    INLINE void pairs_##one(char *const x[], npy_intp n, const npy_intp steps[])               \
    {                                                                                          \
        char *const a = x[0], *const b = x[1], *const y = x[2];                                \
        const npy_intp a_step = steps[0], b_step = steps[1], y_step = steps[2];                \
        const bool is_dense = n > 1 && y_step == (size) && !is_chained(x, steps);              \
        if (is_dense && a_step == (size) && b_step == (size))                                  \
            apart_##one(x, n, size, size);                                                     \
        else if (is_dense && a_step == (size) && !b_step)                                      \
            apart_##one(x, n, size, 0);                                                        \
        else if (is_dense && !a_step && b_step == (size))                                      \
            apart_##one(x, n, 0, size);                                                        \
        else                                                                                   \
            for (npy_intp i = 0; i < n; i++)                                                   \
                one(a + i * a_step, b + i * b_step, y + i * y_step);                           \
    }

/* The head of a PyUFuncGenericFunction. */
#define UFUNC_LOOP(name)                                                 \
    static void name(char **x, const npy_intp *n, const npy_intp *steps, \
                     __attribute__((unused)) void *data)
