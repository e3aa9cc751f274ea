/* Signs and order, by the rules of the 16-bit types. neg, abs and copysign only move bits, a NaN's
   too. min and max are IEEE 754's minimumNumber and maximumNumber: a NaN loses to a number, and -0
   is below +0. */
#pragma once

#include "lanes/lanes.h"

INLINE real real_neg(real x) { return flip_sign(x, K(-1.0)); }
INLINE real real_abs(real x) { return with_sign(x, K(1.0)); }
INLINE real real_copysign(real a, real b) { return with_sign(a, b); }

/* Equal numbers differ at most in the sign of zero. */
INLINE real real_min(real a, real b)
{
    real least = choose(is_nan(b), a, min(a, b));
    return canonical(from_bits(bits(least) | bits(choose(eq(a, b), a, K(0.0)))));
}

INLINE real real_max(real a, real b)
{
    real most = choose(is_nan(b), a, max(a, b));
    return canonical(choose(eq(a, b), from_bits(bits(a) & bits(b)), most));
}
