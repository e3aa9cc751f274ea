/* e^(x + iy) = e^x (cos y + i sin y). Where e^x alone would overflow it keeps its own exponent.

   Error: e^x has exp_core's 0.07 u, and 0.023 u from rounding its low word. polar_core.h adds
   0.195 u. That is 0.29 ulp and the final half, and a subnormal part is rounded again:
   0.79 / 2 + 0.5.

   Budget: 0.9 ulp. */
#pragma once

#include "complex/polar_core.h"

INLINE cplx complex_exp(cplx z, mask *rare)
{
    *rare = either(beyond(z.re, POLAR_LARGE), angle_is_rare(z.im));
    exp_reduced at = exp_reduce(z.re);
    dword size = exp_core(at.k, at.r);
    phasor p = moderate_phasor(z.im);
    return make_cplx(leg(size, p.cosine), leg(size, p.sine));
}

INLINE cplx complex_exp_everyday(cplx z, mask *known)
{
    *known = cplx_is_nan(z);
    return make_cplx(QUIET_NAN, zero_or_nan(z.im));
}

RARE cplx complex_exp_rare(cplx z)
{
    scaled size = any_exp(widen(z.re));
    return any_polar(size, size, is_nan(z.re), widen(z.im));
}
