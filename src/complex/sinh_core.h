/* What sinh and cosh share: with x >= 0, each is a cos y + i b sin y, where a and b are sinh x and
   cosh x in one order or the other.

   Error: a and b are good to 0.12 u, by fine_sinh.h. Beyond POLAR_LARGE they are e^x / 2, which is
   good to 0.093 u. polar_core.h adds 0.195 u. That is 0.315 ulp and the final half, and a subnormal
   part is rounded again: 0.815 / 2 + 0.5 = 0.908. */
#pragma once

#include "complex/fine_sinh.h"
#include "complex/polar_core.h"

INLINE mask hyperbolic_is_rare(cplx z)
{
    return either(either(beyond(z.re, POLAR_LARGE), is_tiny(abs(z.re), POLAR_TINY)),
                  angle_is_rare(z.im));
}

typedef struct {
    scaled odd, even;
} hyperbolic;

/* sinh |x| and cosh x for any x. Beyond POLAR_LARGE both are e^|x| / 2. */
INLINE hyperbolic any_hyperbolic(real x)
{
    scaled size = lift(min(abs(x), POLAR_LARGE), K(0.0), POLAR_TINY),
           large = any_exp(widen(abs(x)));
    twice_hyperbolic twice = twice_sinh_and_cosh(size.value.hi);
    mask far = gt(abs(x), POLAR_LARGE);
    large.value = dw_rescaled(large.value, K(0.5));
    hyperbolic h = {scaled_choose(far, large, make_scaled(twice.odd, size.shift - K(1.0))),
                    scaled_choose(far, large, make_scaled(twice.even, K(-1.0)))};
    return h;
}
