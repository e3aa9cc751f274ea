/* 2^x = 2^(k/16) e^r, with r = (x - k/16) log 2 and the difference exact.

   Error: the core's 0.07 ulp, 0.01 from rounding log 2, and the final half; 0.79 for a subnormal
   result. */
#pragma once

#include "real/exp_core.h"

/* Adding this rounds to sixteenths, and leaves k in the low bits. */
#define EXP2_ROUNDER K(PICK(0x1.8p19, 0x1.8p48))

#define EXP2_SATURATED WHOLE(EMAX + DIGITS + 1) /* 2^-x rounds to zero from here */

INLINE real exp2_rest(real x, real shifted)
{
    return (x - (shifted - EXP2_ROUNDER)) * splat(16 * exp_step[0]);
}

INLINE real real_exp2(real x, mask *rare)
{
    *rare = beyond(x, WHOLE(-EMIN));
    real shifted = x + EXP2_ROUNDER;
    return exp_rounded(bits(shifted), exp2_rest(x, shifted));
}

INLINE real real_exp2_everyday(real x, mask *known)
{
    *known = beyond(x, EXP2_SATURATED);
    return exp_limit(x, K(0.0));
}

RARE real real_exp2_rare(real x)
{
    x = saturated(x, EXP2_SATURATED);
    real shifted = x + EXP2_ROUNDER;
    return exp_scaled(bits(shifted) - bits(EXP2_ROUNDER) + bits(ROUNDER), exp2_rest(x, shifted));
}
