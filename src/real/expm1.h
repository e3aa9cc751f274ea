/* e^x - 1. Beyond EXP_NORMAL it is e^x or -1.

   Error: expm1_core's 0.08 ulp and the final half. The rare path has exp_core's 0.07 ulp in place
   of that, and the 1 that it drops is under 2^-125 of the result. The proof in f64 is a little
   closer than those sums.

   Budget: 0.58 ulp in f32, 0.56 ulp in f64. */
#pragma once

#include "real/exp_core.h"

INLINE real real_expm1(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    return with_sign(rounded(dw_expm1(x)), x);
}

/* The rare lanes would make subnormal values on the way. */
INLINE real real_expm1_wider(real x, mask *rare)
{
    mask ignored;
    real_expm1(x, rare);
    return real_expm1(zero_where(*rare, x), &ignored);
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
