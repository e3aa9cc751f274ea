/* sinh x. Error: the core's 0.35 ulp and the final half. Beyond EXP_NORMAL it is e^|x| / 2, halved
   before it can overflow. */
#pragma once

#include "real/sinh_core.h"

INLINE real real_sinh(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    hyperbolic_parts h = hyperbolic_reduce(abs(x));
    return flip_sign(hyperbolic_sum(h.at, h.odd, h.even, -h.left_out), x);
}

INLINE real real_sinh_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return exp_limit(x, -INF);
}

RARE real real_sinh_rare(real x) { return canonical(flip_sign(exp_anywhere(abs(x), -1), x)); }
