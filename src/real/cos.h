/* The cosine. Its error is that of sin.h, a quadrant later.

   Budget: 0.85 ulp. */
#pragma once

#include "real/sincos_core.h"

INLINE real real_cos(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    return cos_of(reduce_moderate(at_least_linear(abs(x))));
}

INLINE real real_cos_wider(real x, mask *rare)
{
    return cos_of(reduce_large(at_least_linear(abs(x)), 0, rare));
}

INLINE real real_cos_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return QUIET_NAN;
}

RARE real real_cos_rare(real x)
{
    return canonical(cos_of(reduce_any(at_least_linear(abs(x)), 0)));
}
