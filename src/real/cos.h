/* The cosine. Error: the reduction's 0.02 ulp, the core's 0.26 and the final half. */
#pragma once

#include "real/sincos_core.h"

INLINE real real_cos(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    return cos_of(reduce_moderate(abs(x)));
}

INLINE real real_cos_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return QUIET_NAN;
}

RARE real real_cos_rare(real x) { return canonical(cos_of(reduce_rare(abs(x)))); }
