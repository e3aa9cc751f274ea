/* cosh x. Error: the core's 0.1 ulp and the final half. Beyond EXP_NORMAL it is e^|x| / 2, halved
   before it can overflow. */
#pragma once

#include "real/sinh_core.h"

INLINE real real_cosh(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    return K(0.5) * rounded(twice_cosh(exp_reduce(abs(x))));
}

INLINE real real_cosh_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return exp_limit(abs(x), INF);
}

RARE real real_cosh_rare(real x) { return exp_anywhere(abs(x), -1); }
