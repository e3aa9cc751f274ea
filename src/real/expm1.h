/* e^x - 1. Error: expm1_core's 0.08 ulp and the final half. Beyond EXP_NORMAL it is e^x or -1. */
#pragma once

#include "real/exp_core.h"

INLINE real real_expm1(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    exp_reduced at = exp_reduce(x);
    return with_sign(rounded(expm1_core(at, two_sum(exp_power(at.k), K(-1.0)))), x);
}

INLINE real real_expm1_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return exp_limit(x, K(-1.0));
}

RARE real real_expm1_rare(real x)
{
    return choose(lt(x, K(0.0)), K(-1.0), exp_anywhere(max(K(0.0), x), 0));
}
