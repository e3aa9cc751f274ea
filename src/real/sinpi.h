/* sin(pi x). At a whole x it is a zero with the sign of x: adding +0 clears the quadrant's sign.

   Error: the reduced angle h + l is good to a few u^2, and |l| < 0.87 u. That takes sincos_core.h's
   sine from 0.3 ulp to 0.31, and its cosine to 0.15. Each has the final half too.

   A tiny x is lifted to where its sine is h + l. That is rounded, and a subnormal result is rounded
   again: 0.5 / 2 + 0.5.

   Budget: 0.81 ulp. */
#pragma once

#include "real/reduce_half_turns.h"
#include "real/sincos_core.h"

/* sin_of, guarded against the powers of a tiny angle, whose quadrant is even. */
INLINE real sin_of_any_size(angle a)
{
    mask even = invert(is_odd_quadrant(a));
    dword cosine = cos_core(make_dword(zero_where(even, a.r.hi), a.r.lo));
    dword sine = sin_series(a.r, flushed_square(a.r.hi, 3));
    return flip_sign(choose(even, rounded(sine), rounded(cosine)), half_turn_sign(a.quadrant));
}

INLINE real real_sinpi(real x, mask *rare)
{
    *rare = outside(abs(x), HALF_TURNS_TINY, HALF_TURNS_MODERATE);
    return flip_sign(sin_of_any_size(reduce_half_turns(abs(x))) + K(0.0), x);
}

/* From 2^(p - 1) up, every float is whole. */
INLINE real real_sinpi_everyday(real x, mask *known)
{
    *known = either(is_zero(x), beyond(x, POW2(FRACTION)));
    return canonical(x * K(0.0));
}

/* The sine is linear at a tiny x, so that is lifted and the result brought back down. */
RARE real real_sinpi_rare(real x)
{
    mask tiny = lt(abs(x), POW2(HALF_TURNS_TINY));
    real y =
        sin_of_any_size(reduce_any_half_turns(abs(x) * choose(tiny, POW2(2 * DIGITS), K(1.0))));
    return canonical(flip_sign(y * choose(tiny, POW2(-2 * DIGITS), K(1.0)) + K(0.0), x));
}
