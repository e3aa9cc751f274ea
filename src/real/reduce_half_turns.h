/* pi x = k pi/2 + r, for the functions of half turns. x - k/2 is exact, and r is its product with
   pi as a double word. */
#pragma once

#include "real/reduce_angle.h"

/* Below 2^HALF_TURNS_TINY the low word of pi x would underflow. */
#define HALF_TURNS_TINY (EMIN + DIGITS)

/* Up to 2^HALF_TURNS_MODERATE, ROUNDER can round 2x. */
#define HALF_TURNS_MODERATE (DIGITS - 3)

/* In steps of a quadrant that has been halved `halvings` times, for an x as much smaller. */
INLINE angle reduce_half_turns_in_steps(real x, int halvings)
{
    real steps = x * POW2(halvings + 1), shifted = steps + ROUNDER;
    dword size = dw_rescaled(DWORD(half_pi), POW2(-halvings));
    angle reduced = {bits(shifted), dw_times(size, steps - (shifted - ROUNDER))};
    return reduced;
}

INLINE angle reduce_half_turns(real x) { return reduce_half_turns_in_steps(x, 0); }

/* For any x >= 0; r is NaN if x is infinite or NaN. */
INLINE angle reduce_any_half_turns(real x)
{
    return reduce_half_turns(choose(lt(x, INF), modulo_two_to(x, 1), QUIET_NAN));
}
