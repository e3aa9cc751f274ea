/* acosh(x + iy) = u + i (pi/2 -+ v) for y >= 0, with the core's u and v for |x|. The second part is
   the angle of the point (x, cosh u cos v), so nothing is subtracted.

   Error: asinh_core.h's sums hold for both parts, since its bound on v holds for the angle of any
   point with these sides.

   Budget: 0.78 ulp. */
#pragma once

#include "complex/asinh_core.h"

INLINE cplx complex_acosh(cplx z, mask *rare)
{
    real x = abs(z.re), y = abs(z.im);
    *rare = inverse_is_rare(x, y);
    if (exits_early(*rare))
        return z;
    asinh_parts w = asinh_quadrant(y, x);
    return make_cplx(asinh_u(w), flip_sign(rounded(dw_angle(w.adjacent, widen(z.re))), z.im));
}

INLINE cplx complex_acosh_everyday(cplx z, mask *known)
{
    mask near = is_near_origin(z);
    *known = either(near, invert(cplx_is_finite(z)));
    real v = zero_where(near, asinh_quarters_at_infinity(abs(z.im), abs(z.re)));
    real turn = quarter_turns(K(1.0) - flip_sign(v, z.re));
    return make_cplx(choose(near, abs(z.im), asinh_u_at_infinity(z)),
                     canonical(flip_sign(turn, canonical(z.im))));
}

/* The angle is proportional to a tiny y when x > 1, and to its square root when x = 1. */
RARE cplx complex_acosh_rare(cplx z)
{
    real x = abs(z.re), y = abs(z.im);
    ranged in = into_range(x, y);
    asinh_parts w = asinh_quadrant(in.y_in, in.x_in);
    real turn = rounded(dw_angle(w.adjacent, widen(flip_sign(in.x_in, z.re))));
    turn = scale(turn, in.lift_y * by_side(z.re, K(0.0), K(-0.5), K(-1.0)));
    mask known;
    cplx limit = complex_acosh_everyday(z, &known);
    return cplx_choose(known, limit, make_cplx(any_asinh_u(w, in, x), flip_sign(turn, z.im)));
}
