/* The range in which the inverse functions work, and the way into it. Their branch points are at
   x = 1 on one axis, and y is the distance from that axis. */
#pragma once

#include "arith/scaled.h"
#include "complex/classes.h"
#include "real/early_exit.h"

/* With both parts in [2^INVERSE_TINY, 2^INVERSE_HUGE), |z|^4 is finite and no low word that matters
   underflows. Even the square root of 2^INVERSE_TINY is negligible beside 1; and from
   2^(INVERSE_HUGE - 1) up, each function has its form at infinity to 2^(-2p). */
#define INVERSE_TINY PICK(-58, -400)
#define INVERSE_HUGE PICK(30, 250)

/* The common paths take zero parts too, but not the branch point. */
INLINE mask inverse_is_rare(real x, real y)
{
    return either(either(is_tiny(x, INVERSE_TINY), is_tiny(y, INVERSE_TINY)),
                  either(beyond(x + y, POW2(INVERSE_HUGE)), eq(x, K(1.0))));
}

/* x = x_in 2^(drop - lift_x), and y likewise. */
typedef struct {
    real x_in, y_in, drop, lift_x, lift_y;
} ranged;

/* Lifts by an even power of two, so that a result that goes as the square root can follow. */
INLINE scaled lift_evenly(real x, real drop)
{
    scaled raised = lift(max(x, K(0.0)), drop, INVERSE_TINY);
    real odd = abs(modulo_two_to(raised.shift, 1));
    return make_scaled(widen(fma(raised.value.hi, odd, raised.value.hi)), raised.shift - odd);
}

INLINE ranged into_range(real x, real y)
{
    real drop = max(unpack(max(max(x, y), K(0.0))).exponent - WHOLE(INVERSE_HUGE - 1), K(0.0));
    scaled along = lift_evenly(x, drop), across = lift_evenly(y, drop);
    ranged in = {along.value.hi, across.value.hi, drop, -along.shift, -across.shift};
    return in;
}

/* One value for x < 1, one for x = 1, and one beyond. */
INLINE real by_side(real x, real inside, real at_one, real past)
{
    return choose(lt(x, K(1.0)), inside, choose(eq(x, K(1.0)), at_one, past));
}
