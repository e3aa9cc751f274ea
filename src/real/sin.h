/* The sine. Error: the reduction's 0.02 ulp, the core's 0.26 and the final half. */
#pragma once

#include "real/sincos_core.h"

INLINE real real_sin(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    return flip_sign(sin_of(reduce_moderate(abs(x))), x);
}

INLINE real real_sin_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return QUIET_NAN;
}

RARE real real_sin_rare(real x) { return canonical(flip_sign(sin_of(reduce_rare(abs(x))), x)); }
