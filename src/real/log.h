/* The natural logarithm.

   Error in f32: by log_direct.h's method, the worst place is e = 0 and f = 0.284, where the result
   is just under 1/4. The second bracket's rounding adds 0.125 ulp there, the steps of P 0.18, and
   the fit 0.05. In f64: log_core's 0.08 ulp, which the proof makes 0.07. Each has the final half
   too.

   Budget: 0.86 ulp in f32, 0.57 ulp in f64. */
#pragma once

#include "real/log_core.h"

#if F32
#include "real/log_direct.h"

// sollya f32: on_grid(log(2), 2^-16)
TABLE log_two[] = {
    0x1.62e4p-1f,
    0x1.7f7d1cp-20f,
};

// sollya f32: fit(log1p(x), x, degrees(2, 10, 1), [-0.3125; 0.375])
TABLE log_direct_poly[] = {
    /* relative error 2^-27.7 */
    -0x1.fffffcp-2f, 0x1.555516p-2f,  -0x1.00026ap-2f, 0x1.99c512p-3f,  -0x1.54abcp-3f,
    0x1.1fcfc2p-3f,  -0x1.07171cp-3f, 0x1.1849c4p-3f,  -0x1.91c3d4p-4f,
};

INLINE real log_normal(word x)
{
    log_split at = log_split_of(x);
    real l_hi = splat(log_two[0]) * LOG_OCTAVE, sum = fma(at.e, l_hi, at.f);
    dword head = make_dword(sum, fma(at.e, l_hi, -sum) + at.f);
    return log_direct(at, head, splat(log_two[1]), at.f * polynomial(at.f, log_direct_poly));
}
#else
INLINE real log_normal(word x) { return rounded(log_core(x)); }
#endif

INLINE real real_log(real x, mask *rare)
{
    real y = log_normal(bits(x));
    *rare = log_is_rare(x);
    return y;
}

INLINE real real_log_everyday(real x, mask *known) { return log_everyday(x, known); }

RARE real real_log_rare(real x) { return log_special(x, log_normal(normal_pattern(x))); }
