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
    if (exits_early(*rare))
        return z;
    exp_reduced at = exp_reduce(z.re);
    dword size = exp_core(at.k, at.r);
    phasor p = moderate_phasor(z.im);
    return make_cplx(leg(size, p.cosine), leg(size, p.sine));
}

/* e^z for a NaN, and far along the real axis. */
INLINE cplx exp_at_limits(cplx z, mask *known)
{
    mask far = is_far_along_axis(z);
    real size = choose(far, zero_where(lt(z.re, K(0.0)), INF), QUIET_NAN);
    *known = either(far, has_no_value(z));
    return make_cplx(size, canonical(far_sine(size, z.im)));
}

INLINE cplx complex_exp_everyday(cplx z, mask *known)
{
    cplx w = exp_at_limits(z, known);
    *known = either(*known, is_near_origin(z));
    return cplx_choose(is_near_origin(z), make_cplx(K(1.0), z.im), w);
}

RARE cplx complex_exp_rare(cplx z)
{
    scaled size = any_exp(widen(z.re));
    return any_polar(size, size, is_nan(z.re), widen(z.im));
}
