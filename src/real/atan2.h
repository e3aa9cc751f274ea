/* The angle of (x, |y|), with the sign of y.

   Error: atan_core.h's 0.14 ulp and the final half. The rare path's scaling is exact unless the
   result vanishes. Near underflow the angle is the quotient t alone, whose low word is rounded to a
   multiple of the least subnormal. Where an ulp is one such step, that is the only rounding. Where
   it is two, it adds 0.25 ulp to the final half, and the remainder's underflow adds 0.001.

   Budget: 0.76 ulp. */
#pragma once

#include "arith/exponent.h"
#include "real/atan_core.h"
#include "real/early_exit.h"

INLINE real atan2_moderate(real y, real x) { return flip_sign(rounded(angle_of(abs(y), x)), y); }

/* In this range the division's remainder does not underflow, nor does the divisor's inverse. */
INLINE mask atan2_is_rare(real side) { return outside(abs(side), EMIN + 10, EMAX - 2); }

INLINE real real_atan2(real y, real x, mask *rare)
{
    *rare = either(atan2_is_rare(y), atan2_is_rare(x));
    if (exits_early(*rare))
        return y;
    return atan2_moderate(y, x);
}

/* If a side is zero or infinite, the angle is a multiple of pi/4. A side that is negligible beside
   the other does not move such an angle, unless that is zero. */
INLINE real real_atan2_everyday(real y, real x, mask *known)
{
    real rise = abs(y), run = abs(x), side = with_sign(K(1.0), x);
    real quarters = choose(gt(rise, run), K(1.0), K(1.0) - side);
    word gap = bits(max(rise, run)) - bits(min(rise, run));
    mask unmoved = both(below(W(POW2_BITS(DIGITS + 8) - POW2_BITS(0)), gap), gt(quarters, K(0.0)));
    *known = either(unmoved, either(is_not_positive_finite(rise), is_not_positive_finite(run)));
    quarters = choose(eq(min(rise, run), INF), fma(side, K(-0.5), K(1.0)), quarters);
    return choose(unordered(y, x), QUIET_NAN, flip_sign(quarter_turns(quarters), y));
}

/* Scales the longer side to 2^(EMAX/2); if the other then underflows, so does the result. Annex F's
   cases follow when an infinite side counts as 1 beside a finite side as 0, and x = +-0 as +-1
   beside y = 0. */
RARE real real_atan2_rare(real y, real x)
{
    real longer = max(abs(y), abs(x)), shift = WHOLE(EMAX >> 1) - unpack(longer).exponent;
    mask infinite = eq(longer, INF);
    real scaled_y = choose(infinite, unit_if_infinite(y), scale(y, shift));
    real scaled_x = choose(infinite, unit_if_infinite(x), scale(x, shift));
    scaled_x = choose(is_zero(longer), with_sign(K(1.0), x), scaled_x);
    return choose(unordered(y, x), QUIET_NAN, atan2_moderate(scaled_y, scaled_x));
}
