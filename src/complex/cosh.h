/* cosh(x + iy) = cosh x cos y + i sinh x sin y. sinh_core.h derives the error.

   Budget: 0.91 ulp. */
#pragma once

#include "complex/sinh_core.h"

INLINE cplx complex_cosh(cplx z, mask *rare)
{
    *rare = hyperbolic_is_rare(z);
    if (exits_early(*rare))
        return z;
    twice_hyperbolic twice = twice_sinh_and_cosh(abs(z.re));
    phasor p = moderate_phasor(z.im);
    return make_cplx(leg(twice.even, p.cosine) * K(0.5),
                     leg(twice.odd, p.sine) * with_sign(K(0.5), z.re));
}

INLINE cplx complex_cosh_everyday(cplx z, mask *known)
{
    mask far = is_far_along_axis(z);
    *known = either(far, has_no_value(z));
    real im = choose(is_zero(z.re), flip_sign(z.re, canonical(z.im)), zero_or_nan(z.im));
    return cplx_choose(far, make_cplx(INF, flip_sign(far_sine(INF, z.im), z.re)),
                       make_cplx(QUIET_NAN, im));
}

RARE cplx complex_cosh_rare(cplx z)
{
    hyperbolic h = any_hyperbolic(z.re);
    return mirrored(any_polar(h.even, h.odd, is_nan(z.re), widen(z.im)), make_cplx(K(1.0), z.re));
}
