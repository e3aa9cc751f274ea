/* sinh x. Error: the core's 0.08 ulp and the final half. Beyond EXP_NORMAL it is e^|x| / 2, halved
   before it can overflow. */
#pragma once

#include "real/sinh_core.h"

INLINE real real_sinh(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    return rounded(twice_sinh(exp_reduce(abs(x)))) * with_sign(K(0.5), x);
}

INLINE real real_sinh_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return exp_limit(x, -INF);
}

RARE real real_sinh_rare(real x) { return canonical(flip_sign(exp_anywhere(abs(x), -1), x)); }
