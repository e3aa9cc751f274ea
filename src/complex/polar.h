/* r (cos y + i sin y), for r of either sign, with the special values of exp.

   Error: r is exact and has no low word, so there is only the phasor's 0.15 ulp from polar_core.h,
   and the final half. A subnormal part is rounded again: 0.65 / 2 + 0.5.

   Budget: 0.83 ulp. */
#pragma once

#include "complex/polar_core.h"

INLINE cplx complex_polar(real r, real y, mask *rare)
{
    dword size = widen(abs(r));
    *rare = either(either(invert(lt(size.hi, POW2(EMAX))), is_tiny(size.hi, EMIN / 2)),
                   angle_is_rare(y));
    phasor p = moderate_phasor(y);
    return make_cplx(flip_sign(leg(size, p.cosine), r), flip_sign(leg(size, p.sine), r));
}

/* An infinite r keeps only the signs of the phasor. */
INLINE cplx complex_polar_wider(real r, real y, mask *rare)
{
    mask infinite = is_infinite(r);
    cplx w = complex_polar(choose(infinite, flip_sign(K(1.0), r), r), y, rare);
    return cplx_choose(infinite, make_cplx(flip_sign(INF, w.re), far_sine(INF, w.im)), w);
}

INLINE cplx complex_polar_everyday(real r, real y, mask *known)
{
    *known = either(is_nan(r), both(invert(is_finite(y)), invert(is_zero(r))));
    return make_cplx(choose(is_infinite(r), r, QUIET_NAN), zero_or_nan(y));
}

RARE cplx complex_polar_rare(real r, real y)
{
    unpacked parts = unpack(choose(is_finite(r), abs(r), K(1.0)));
    scaled size = make_scaled(widen(parts.significand),
                              choose(is_infinite(r), SHIFT_OF_INFINITY, parts.exponent));
    return mirrored(any_polar(size, size, is_nan(r), widen(y)), make_cplx(r, r));
}
