/* e^x. Error: the core's 0.07 ulp and the final half; 0.79 for a subnormal result. */
#pragma once

#include "real/exp_core.h"

INLINE real real_exp(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    exp_reduced at = exp_reduce(x);
    return exp_rounded(at.k, at.r);
}

INLINE real real_exp_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return exp_limit(x, K(0.0));
}

RARE real real_exp_rare(real x) { return exp_anywhere(x, 0); }
