/* The sine.

   Error: the reduction's 0.02 ulp, sincos_core's 0.3 and the final half. The low word of a huge
   angle is up to 1.6 u, which adds 0.03 to the core's dropped term. A large f32 angle's reduction
   can add 0.13, but only where r is so small that the core adds nothing.

   Budget: 0.85 ulp. */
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
