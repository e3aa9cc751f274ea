/* tan x = sin r / cos r in even quadrants, and -cos r / sin r in odd ones, as double words.

   Error: relative to its value, the sine's is at most 0.37 of the quotient's ulp, near pi/4; the
   cosine's adds 0.1 there, and the quotient its final half. */
#pragma once

#include "real/sincos_core.h"

INLINE real tan_of(angle a)
{
    dword sine = normalised(sin_core(a.r)), cosine = normalised(cos_core(a.r));
    dword above = dw_choose(is_odd_quadrant(a), dw_negate(cosine), sine);
    dword under = dw_choose(is_odd_quadrant(a), sine, cosine);
    return rounded_quotient(above, under, K(1.0) / under.hi);
}

INLINE real real_tan(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    return flip_sign(tan_of(reduce_moderate(abs(x))), x);
}

INLINE real real_tan_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return QUIET_NAN;
}

RARE real real_tan_rare(real x) { return canonical(flip_sign(tan_of(reduce_rare(abs(x))), x)); }
