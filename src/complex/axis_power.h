/* z^w for a real w and a z on an axis. The angle is w times a whole number of quarter turns, which
   is reduced exactly, and the size is a real power.

   Error, relative to each part: the size has the 0.19 u of real/pow.h, and 0.023 u from rounding
   its low word. In polar_core.h's terms the angle's low word is under 0.87 u, so the phasor is good
   to 0.19 u, and the product adds 0.045 u. That is 0.45 ulp and the final half, and a subnormal
   part is rounded again: 0.95 / 2 + 0.5. So each part is faithful, and exact if it is
   representable. */
#pragma once

#include "complex/polar_core.h"
#include "real/fine_log.h"
#include "real/reduce_half_turns.h"

/* For finite arguments, and a z other than zero. A zero part is positive, but for an imaginary one
   that has the sign of z's. */
RARE cplx axis_power(cplx z, real w)
{
    scaled size = any_exp(dw_times(fine_log(normal_pattern(abs(z.re) + abs(z.im))), w));
    real of_base = choose(is_zero(z.re), K(0.5), zero_where(gt(z.re, K(0.0)), K(1.0)));
    real half_turns = of_base * modulo_two_to(w, 2);
    phasor p = phasor_of(reduce_half_turns(abs(half_turns)), half_turns);
    return make_cplx(scale(leg(size.value, p.cosine) + K(0.0), size.shift),
                     flip_sign(scale(leg(size.value, p.sine) + K(0.0), size.shift), z.im));
}
