/* sqrt(a^2 + b^2), with the sum taken as a double word and rounded once.

   Error: half an ulp in the sum is at most 1/sqrt(8) = 0.354 ulp in its root, and the root adds
   its own half: under 0.86. Rounding again into the subnormals makes that at most 0.93. */
#pragma once

#include "arith/dword.h"

/* Rare is a sum that overflowed, is NaN, or is so small that its low word may have underflowed. */
INLINE real real_hypot(real a, real b, mask *rare)
{
    real sum = rounded(sum_of_squares(abs(a), abs(b)));
    *rare = outside(sum, EMIN + 10, EMAX + 1);
    return sqrt(sum);
}

INLINE real real_hypot_everyday(real a, real b, mask *known)
{
    mask infinite = either(is_infinite(a), is_infinite(b));
    real sum = abs(a) + abs(b);
    *known = either(infinite, invert(gt(sum, K(0.0))));
    return choose(infinite, INF, canonical_size(sum));
}

/* The larger side is now above 2^(EMAX/2 - 1) or below 2^(EMIN/2 + 6), so one factor suits all. */
#define HYPOT_SHIFT (3 * EMAX / 4)

RARE real real_hypot_rare(real a, real b)
{
    mask huge = gt(abs(a) + abs(b), K(1.0)), ignored;
    real down = POW2(-HYPOT_SHIFT), up = POW2(HYPOT_SHIFT), factor = choose(huge, down, up);
    real y = real_hypot(a * factor, b * factor, &ignored) * choose(huge, up, down);
    return choose(either(is_infinite(a), is_infinite(b)), INF, canonical(y));
}
