/* 1 / (1 + e^-x), with the denominator as a double word and one Newton correction of its inverse.

   Error: e^-x has exp_core's 0.07 u. Its low word is under 0.023 of it and is rounded twice, as a
   product and in the sum with 1, which makes 0.12 u. Both terms are positive, so the denominator is
   no worse. The correction leaves a few u^2, so the total is 0.12 ulp and the final half.

   Beyond EXP_NORMAL the result is 1 or e^x, to 2^-125 of itself. That has exp_core's 0.07 ulp and
   the final half, and a subnormal result is rounded again: 0.57 / 2 + 0.5.

   Budget: 0.79 ulp. */
#pragma once

#include "real/exp_core.h"

/* 1 + 2^(k/16) e^r, normalised. */
INLINE dword one_plus_exp(word k, real r)
{
    dword e = exp_core(k, r);
    return normalised(dw_plus_low(sorted_two_sum(e.hi, K(1.0)), e.lo));
}

INLINE real real_sigmoid(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    exp_reduced at = exp_reduce(-x);
    dword under = one_plus_exp(at.k, at.r);
    real y = K(1.0) / under.hi;
    return fma(fma(-y, under.lo, fma(-y, under.hi, K(1.0))), y, y);
}

/* The rare lanes would make subnormal values on the way. */
INLINE real real_sigmoid_wider(real x, mask *rare)
{
    mask ignored;
    real_sigmoid(x, rare);
    return real_sigmoid(zero_where(*rare, x), &ignored);
}

INLINE real real_sigmoid_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return canonical(max(K(0.0), min(K(1.0), x)));
}

RARE real real_sigmoid_rare(real x) { return choose(gt(x, K(0.0)), K(1.0), exp_anywhere(x, 0)); }
