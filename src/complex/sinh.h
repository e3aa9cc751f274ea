/* sinh(x + iy) = sinh x cos y + i cosh x sin y. sinh_core.h derives the error.

   Budget: 0.91 ulp. */
#pragma once

#include "complex/sinh_core.h"

INLINE cplx complex_sinh(cplx z, mask *rare)
{
    *rare = hyperbolic_is_rare(z);
    if (exits_early(*rare))
        return z;
    twice_hyperbolic twice = twice_sinh_and_cosh(abs(z.re));
    phasor p = moderate_phasor(z.im);
    return make_cplx(leg(twice.odd, p.cosine) * with_sign(K(0.5), z.re),
                     leg(twice.even, p.sine) * K(0.5));
}

INLINE cplx complex_sinh_everyday(cplx z, mask *known)
{
    mask far = is_far_along_axis(z), near = is_near_origin(z);
    *known = either(either(far, near), has_no_value(z));
    cplx w = cplx_choose(near, z, make_cplx(zero_or_nan(z.re), zero_or_nan(z.im)));
    return cplx_choose(far, make_cplx(flip_sign(INF, z.re), far_sine(INF, z.im)), w);
}

RARE cplx complex_sinh_rare(cplx z)
{
    hyperbolic h = any_hyperbolic(z.re);
    return mirrored(any_polar(h.odd, h.even, is_nan(z.re), widen(z.im)), make_cplx(z.re, K(1.0)));
}
