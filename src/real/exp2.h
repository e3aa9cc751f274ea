/* 2^x = 2^(k/16) 2^f, with f = x - k/16 exact. In f32 it is 2^k P(x - k) instead, since two more
   terms cost less than a table. The rare path is the exponential's, with r = f log 2.

   Error in f32: 0.28 ulp from P's inner steps, 0.07 from the fit, and the final half. In f64 the
   excess over 1 is under 0.023. It is rounded twice, and tail f is dropped: under 0.07 ulp, and the
   final half. The rare path has as much, and a subnormal result is rounded again: 0.57 / 2 + 0.5.
   The proof in f64 is a little closer than that sum.

   Budget: 0.85 ulp in f32, 0.78 ulp in f64. */
#pragma once

#include "real/exp_core.h"

/* Adding this rounds to sixteenths, and leaves k in the low bits. */
#define EXP2_ROUNDER K(PICK(0x1.8p19, 0x1.8p48))

#define EXP2_SATURATED WHOLE(EMAX + DIGITS + 1) /* 2^-x rounds to zero from here */

#if F32
// sollya f32: 1 .: fit(2^x, 1, degrees(1, 6, 1), [-0.5; 0.50001])
TABLE exp2_poly[] = {
    /* relative error 2^-28.0 */
    0x1p0f,         0x1.62e43p-1f,  0x1.ebfbd8p-3f, 0x1.c6af74p-5f,
    0x1.3b3094p-7f, 0x1.5f0cap-10f, 0x1.3faf6p-13f,
};

INLINE real exp2_normal(real x)
{
    real shifted = x + ROUNDER, k = shifted - ROUNDER;
    return scale_normal(polynomial(x - k, exp2_poly), k, bits(shifted));
}
#else
// sollya f64: fit(2^x, 1, degrees(1, 7, 1), [-0.03125; 0.031251])
TABLE exp2_poly[] = {
    /* relative error 2^-62.7 */
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c597p-3,  0x1.c6b08d704f1d2p-5,  0x1.3b2ab6fadd08bp-7,
    0x1.5d87fa1a09466p-10, 0x1.430a6944c1957p-13, 0x1.022cb0e50e3efp-16,
};

INLINE real exp2_normal(real x)
{
    real shifted = x + EXP2_ROUNDER, f = x - (shifted - EXP2_ROUNDER);
    exp_entry s = exp_lookup(bits(shifted));
    return fma(s.power, fma(f, polynomial(f, exp2_poly), s.tail), s.power);
}
#endif

INLINE real real_exp2(real x, mask *rare)
{
    *rare = beyond(x, WHOLE(-EMIN));
    return exp2_normal(x);
}

INLINE real real_exp2_everyday(real x, mask *known)
{
    *known = beyond(x, EXP2_SATURATED);
    return zero_or_infinity(x);
}

RARE real real_exp2_rare(real x)
{
    x = saturated(x, EXP2_SATURATED);
    real shifted = x + EXP2_ROUNDER;
    real r = (x - (shifted - EXP2_ROUNDER)) * (splat(exp_step[0]) * K(16.0));
    return exp_scaled(bits(shifted) - bits(EXP2_ROUNDER) + bits(ROUNDER), r);
}
