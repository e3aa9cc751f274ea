/* sqrt(a^2 + b^2), with the sum taken as a double word and rounded once.

   Error: the double word is good to a few u^2, or to 0.001 ulp where its low word is subnormal.
   Take the sum s in [1, 4), so that an ulp of its root is 2u. Rounding s moves the root by at most
   u / (2 sqrt s) below 2, and by u / sqrt s from there on. That is most at s = 2, where it is
   0.354 ulp. The root's own rounding makes it 0.855. The rare path scales by powers of two, and
   rounds a subnormal result again: 0.855 / 2 + 0.5.

   Budget: 0.93 ulp. */
#pragma once

#include "arith/dword.h"

/* Rare is a sum that overflowed, is NaN, or is so small that its low word may have underflowed. */
INLINE real real_hypot(real a, real b, mask *rare)
{
    real sum = rounded(sum_of_squares(abs(a), abs(b)));
    *rare = outside(sum, EMIN + 10, EMAX + 1);
    return sqrt(sum);
}

/* A side that is lost in the sum of the two is lost in the result. */
INLINE real real_hypot_everyday(real a, real b, mask *known)
{
    real sum = abs(a) + abs(b);
    *known = invert(lt(max(abs(a), abs(b)), sum));
    return choose(either(is_infinite(a), is_infinite(b)), INF, canonical_size(sum));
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
