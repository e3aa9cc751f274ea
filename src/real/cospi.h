/* cos(pi x). Halfway between whole numbers it is +0: adding +0 clears the quadrant's sign.

   Error: the reduction and both series are those of sinpi.h, which derives their 0.31 ulp. The
   final half follows. The rare path first takes away an even number, exactly, and no result is
   subnormal.

   Budget: 0.81 ulp. */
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
