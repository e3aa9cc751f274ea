/* log10 x.

   In f32 it is log_direct.h's method, and in f64 it is log x / log 10.

   Error in f32: the worst place is e = 0 and f = -1/4, where the result is just under 1/8 in size.
   The second bracket's rounding adds 0.125 ulp there, the steps of P 0.27, and the fit 0.07. In
   f64: log_core's 0.08 ulp, and 0.02 from rounding a term under 1/59 of the result, which the proof
   makes 0.08 together. Each has the final half too.

   Budget: 0.97 ulp in f32, 0.58 ulp in f64. */
#pragma once

#include "real/log_core.h"

// sollya: words(1 / log(10))
TABLE log10_e[] = {
#if F32
    0x1.bcb7b2p-2f,
    -0x1.5b235ep-27f,
#else
    0x1.bcb7b1526e50ep-2,
    0x1.95355baaafad3p-57,
#endif
};

#if F32
#include "real/log_direct.h"

// sollya f32: on_grid(log10(2), 2^-16)
TABLE log10_two[] = {
    0x1.344p-2f,
    0x1.3509f8p-18f,
};

// sollya f32: fit(log1p(x) / log(10), high(1 / log(10)) * x, degrees(1, 10, 1), [-0.3125; 0.375])
TABLE log10_poly[] = {
    /* relative error 2^-27.7 */
    -0x1.30b7bcp-27f, -0x1.bcb7acp-3f, 0x1.287a2cp-3f, -0x1.bcbccep-4f, 0x1.63f0cep-4f,
    -0x1.27d666p-4f,  0x1.f38002p-5f,  -0x1.c9cfcp-5f, 0x1.e8fb9p-5f,   -0x1.5c4a14p-5f,
};

INLINE real log10_normal(word x)
{
    log_split at = log_split_of(x);
    dword head = fast_two_fma(at.f, splat(log10_e[0]), at.e * (splat(log10_two[0]) * LOG_OCTAVE));
    return log_direct(at, head, splat(log10_two[1]), polynomial(at.f, log10_poly));
}
#else
INLINE real log10_normal(word x) { return rounded_product(log_core(x), DWORD(log10_e)); }
#endif

INLINE real real_log10(real x, mask *rare)
{
    real y = log10_normal(bits(x));
    *rare = log_is_rare(x);
    return y;
}

INLINE real real_log10_everyday(real x, mask *known) { return log_everyday(x, known); }

RARE real real_log10_rare(real x) { return log_special(x, log10_normal(normal_pattern(x))); }
