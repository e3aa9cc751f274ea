/* tan(pi x), by tan.h's method after an exact reduction. As in C23, the zero at a whole x >= 0 and
   the infinity half a step after it are positive where that x is even, and the function is odd.

   Error: the reduced angle is good to a few u^2, on the rare path too. So there are only tan.h's
   0.08 ulp from t and 0.03 from the table's ratio, and the final half. A tiny x is lifted to where
   its tangent is the angle itself. That is rounded, and a subnormal result is rounded again:
   0.5 / 2 + 0.5, and a few u^2.

   Budget: 0.76 ulp. */
#pragma once

#include "real/reduce_half_turns.h"
#include "real/tan.h"

INLINE real tanpi_of_size(real x)
{
    angle a = reduce_half_turns_in_steps(x, TAN_HALVINGS);
    mask on_axis = both(is_zero(a.r.hi), invert(has_bits(a.quadrant, W(7))));
    real limit = choose(has_bits(a.quadrant, W(8)), INF, K(0.0));
    return choose(on_axis, flip_sign(limit, from_bits(a.quadrant << PICK(27, 59))), tan_of(a));
}

INLINE real real_tanpi(real x, mask *rare)
{
    *rare = outside(abs(x), HALF_TURNS_TINY, HALF_TURNS_MODERATE - TAN_HALVINGS);
    return flip_sign(tanpi_of_size(abs(x)), x);
}

/* x >= 0 less an even number, from 0 up to 2. */
INLINE real within_one_turn(real x)
{
    real turn = modulo_two_to(x, 1);
    return turn + zero_where(ge(turn, K(0.0)), K(2.0));
}

INLINE real real_tanpi_wider(real x, mask *rare)
{
    *rare = outside(abs(x), HALF_TURNS_TINY, EMAX + 1);
    return flip_sign(tanpi_of_size(within_one_turn(abs(x))), x);
}

INLINE real real_tanpi_everyday(real x, mask *known)
{
    *known = is_not_positive_finite(abs(x));
    return canonical(x * K(0.0));
}

/* The tangent is linear at a tiny x, so that is lifted and the result brought back down. */
RARE real real_tanpi_rare(real x)
{
    mask tiny = lt(abs(x), POW2(HALF_TURNS_TINY));
    real y = tanpi_of_size(choose(tiny, abs(x) * POW2(2 * DIGITS), within_one_turn(abs(x))));
    y = y * choose(tiny, POW2(-2 * DIGITS), K(1.0));
    return choose(is_finite(x), flip_sign(y, x), QUIET_NAN);
}
