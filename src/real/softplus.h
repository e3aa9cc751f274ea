/* log(1 + e^x) = max(x, 0) + log(1 + e^-|x|), with the exponential and the logarithm as double
   words.

   Error: t = e^-|x| has exp_core's 0.07 u, and log(1 + t) is relatively no more sensitive than t.
   dw_log1p adds 0.1 u. Its low word is under 1/59 of it, and is rounded in the sum with a positive
   x: 0.02 u. Nothing cancels, so that is 0.19 ulp and the final half.

   Beyond SOFTPLUS_NORMAL the result is x or e^x, to 2^-93 of itself. That has exp_core's 0.07 ulp
   and the final half, and a subnormal result is rounded again: 0.57 / 2 + 0.5.

   Budget: 0.79 ulp. */
#pragma once

#include "real/exp_core.h"
#include "real/log_core.h"

/* Up to here, the low word of e^-x is normal. */
#define SOFTPLUS_NORMAL K(PICK(64.0, 680.0))

/* log(1 + e^x), for -SOFTPLUS_NORMAL <= x <= 0. */
INLINE dword log1p_exp(dword x)
{
    exp_reduced at = exp_reduce(x.hi);
    return dw_log1p(dw_exp(at.k, at.r + x.lo));
}

INLINE real real_softplus(real x, mask *rare)
{
    *rare = beyond(x, SOFTPLUS_NORMAL);
    dword rest = log1p_exp(widen(-zero_where(*rare, abs(x))));
    return rounded(dw_sorted_add(widen(max(x, K(0.0))), rest));
}

INLINE real real_softplus_everyday(real x, mask *known)
{
    *known = either(exceeds(x, SOFTPLUS_NORMAL), lt(x, -EXP_SATURATED));
    return canonical(max(K(0.0), x));
}

RARE real real_softplus_rare(real x) { return choose(gt(x, K(0.0)), x, exp_anywhere(x, 0)); }
