/* log2 x.

   In f32 it is log_direct.h's method. Here f C_hi can cancel more than half of e, so the first
   bracket takes the longer way to its low word. In f64 it is log x / log 2.

   Error in f32: the worst place is e = 1 and f = -5/16. The second bracket's rounding adds 0.125
   ulp there, the steps of P 0.291, and the fit 0.072. In f64: log_core's 0.08 ulp, and 0.02 from
   rounding a term under 1/59 of the result, which the proof makes 0.06 together. Each has the final
   half too.

   Budget: 0.99 ulp in f32, 0.56 ulp in f64. */
#pragma once

#include "real/log_core.h"

// sollya: words(1 / log(2))
TABLE log2_e[] = {
#if F32
    0x1.715476p0f,
    0x1.4ae0cp-26f,
#else
    0x1.71547652b82fep0,
    0x1.777d0ffda0d24p-56,
#endif
};

#if F32
#include "real/log_direct.h"

// sollya f32: fit(log1p(x) / log(2), high(1 / log(2)) * x, degrees(1, 10, 1), [-0.3125; 0.375])
TABLE log2_poly[] = {
    /* relative error 2^-27.7 */
    0x1.91e518p-26f, -0x1.715472p-1f, 0x1.ec7022p-2f, -0x1.7158a8p-2f, 0x1.279a46p-2f,
    -0x1.eb626ep-3f, 0x1.9ed108p-3f,  -0x1.7c1ecp-3f, 0x1.96221ep-3f,  -0x1.21872ap-3f,
};

INLINE real log2_normal(word x)
{
    log_split at = log_split_of(x);
    dword linear = two_product(at.f, splat(log2_e[0]));
    real sum = fma(at.e, LOG_OCTAVE, linear.hi);
    real lo = (fma(at.e, LOG_OCTAVE, -sum) + linear.hi) + linear.lo;
    return sum + fma(at.f, polynomial(at.f, log2_poly), lo);
}
#else
INLINE real log2_normal(word x) { return rounded_product(log_core(x), DWORD(log2_e)); }
#endif

INLINE real real_log2(real x, mask *rare)
{
    real y = log2_normal(bits(x));
    *rare = log_is_rare(x);
    return y;
}

INLINE real real_log2_everyday(real x, mask *known) { return log_everyday(x, known); }

RARE real real_log2_rare(real x) { return log_special(x, log2_normal(normal_pattern(x))); }
