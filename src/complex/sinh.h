/* sinh(x + iy) = sinh x cos y + i cosh x sin y. sinh_core.h derives the error.

   Budget: 0.91 ulp. */
#pragma once

#include "complex/sinh_core.h"

INLINE cplx complex_sinh(cplx z, mask *rare)
{
    *rare = hyperbolic_is_rare(z);
    twice_hyperbolic twice = twice_sinh_and_cosh(abs(z.re));
    phasor p = moderate_phasor(z.im);
    return make_cplx(leg(twice.odd, p.cosine) * with_sign(K(0.5), z.re),
                     leg(twice.even, p.sine) * K(0.5));
}

INLINE cplx complex_sinh_everyday(cplx z, mask *known)
{
    *known = cplx_is_nan(z);
    return make_cplx(zero_or_nan(z.re), zero_or_nan(z.im));
}

RARE cplx complex_sinh_rare(cplx z)
{
    hyperbolic h = any_hyperbolic(z.re);
    return mirrored(any_polar(h.odd, h.even, is_nan(z.re), widen(z.im)), make_cplx(z.re, K(1.0)));
}
