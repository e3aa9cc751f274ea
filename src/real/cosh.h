/* cosh x. Beyond EXP_NORMAL it is e^|x| / 2, halved before it can overflow.

   Error: sinh_core.h's 0.31 ulp and the final half. The rare path has only exp_core's 0.07 ulp and
   the final half.

   Budget: 0.81 ulp. */
#pragma once

#include "real/sinh_core.h"

INLINE real real_cosh(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    hyperbolic_parts h = hyperbolic_reduce(abs(x));
    return hyperbolic_sum(h.at, h.even, h.odd, h.left_out);
}

INLINE real real_cosh_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return canonical_size(abs(x) * INF);
}

RARE real real_cosh_rare(real x) { return exp_anywhere(abs(x), -1); }
