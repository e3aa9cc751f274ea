/* cos(pi x). Halfway between whole numbers it is +0: adding +0 clears the quadrant's sign.

   Error: the core's 0.26 ulp and the final half. */
#pragma once

#include "real/reduce_half_turns.h"
#include "real/sincos_core.h"

INLINE real real_cospi(real x, mask *rare)
{
    *rare = beyond(x, POW2(HALF_TURNS_MODERATE));
    return cos_of(reduce_half_turns(at_least_linear(abs(x)))) + K(0.0);
}

/* From 2^p up, every float is even. */
INLINE real real_cospi_everyday(real x, mask *known)
{
    *known = beyond(x, POW2(DIGITS));
    return canonical(fma(x, K(0.0), K(1.0)));
}

RARE real real_cospi_rare(real x)
{
    return canonical(cos_of(reduce_any_half_turns(abs(x))) + K(0.0));
}
