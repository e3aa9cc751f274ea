/* The sine. Error: the reduction's 0.02 ulp, the core's 0.26 and the final half. A large f32
   angle's reduction can add 0.13, but only where r is so small that the core adds nothing. */
#pragma once

#include "real/sincos_core.h"

INLINE real real_sin(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    return signed_sin(reduce_moderate(at_least_linear(abs(x))), x);
}

INLINE real real_sin_wider(real x, mask *rare)
{
    return signed_sin(reduce_large(at_least_linear(abs(x)), 0, rare), x);
}

INLINE real real_sin_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return QUIET_NAN;
}

RARE real real_sin_rare(real x)
{
    return canonical(flip_sign(sin_of(reduce_any(at_least_linear(abs(x)), 0)), x));
}
