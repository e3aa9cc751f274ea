/* asinh z = u + iv. It is odd and commutes with conjugation, so the core's quadrant is all there is
   to it. v is proportional to a tiny x.

   Error: asinh_core.h derives it for both parts, on both paths.

   Budget: 0.78 ulp. */
#pragma once

#include "complex/asinh_core.h"

/* abs tells the compiler that the point is in the first quadrant. */
INLINE real asinh_v(asinh_parts w, real x)
{
    return rounded(dw_angle(widen(x), make_dword(abs(w.adjacent.hi), w.adjacent.lo)));
}

INLINE cplx complex_asinh(cplx z, mask *rare)
{
    real y = abs(z.re), x = abs(z.im);
    *rare = inverse_is_rare(x, y);
    if (exits_early(*rare))
        return z;
    asinh_parts w = asinh_quadrant(y, x);
    return make_cplx(flip_sign(asinh_u(w), z.re), flip_sign(asinh_v(w, x), z.im));
}

INLINE cplx complex_asinh_everyday(cplx z, mask *known)
{
    *known = either(is_near_origin(z), invert(cplx_is_finite(z)));
    real v = quarter_turns(asinh_quarters_at_infinity(abs(z.re), abs(z.im)));
    return cplx_choose(is_near_origin(z), z, mirrored(make_cplx(asinh_u_at_infinity(z), v), z));
}

RARE cplx complex_asinh_rare(cplx z)
{
    real y = abs(z.re), x = abs(z.im);
    ranged in = into_range(x, y);
    asinh_parts w = asinh_quadrant(in.y_in, in.x_in);
    real u = any_asinh_u(w, in, x), v = scale(asinh_v(w, in.x_in), -in.lift_x);
    mask known;
    cplx limit = complex_asinh_everyday(z, &known);
    return cplx_choose(known, limit, make_cplx(flip_sign(u, z.re), flip_sign(v, z.im)));
}
