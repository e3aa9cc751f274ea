/* 1 / (c + id) = (c - id) / (c^2 + d^2), as in div.h but with nothing to cancel. Each part has the
   sign of that of conj z, also where 1 / 0 = inf + i0 and 1 / infinity = 0.

   Error: the norm and the corrected quotient are good to a few u^2, and underflow adds under
   0.01 ulp to the final half. The rare path is div.h's, and rounds a subnormal part again:
   0.5 / 2 + 0.5, and a few u^2.

   Budget: 0.751 ulp. */
#pragma once

#include "complex/div.h"

INLINE cplx complex_recip(cplx z, mask *rare)
{
    real c = abs(z.re), d = abs(z.im);
    dword norm = sum_of_squares(c, d);
    real inverse = K(1.0) / norm.hi;
    *rare = either(outside(norm.hi, EMIN + 10, EMAX - 10),
                   either(is_tiny(c, EMIN + 10), is_tiny(d, EMIN + 10)));
    return make_cplx(flip_sign(rounded_quotient(widen(c), norm, inverse), z.re),
                     flip_sign(rounded_quotient(widen(d), norm, inverse), -z.im));
}

INLINE cplx complex_recip_everyday(cplx z, mask *known)
{
    *known = either(cplx_is_zero(z), invert(cplx_is_finite(z)));
    real zero_or_none = choose(cplx_is_nan(z), QUIET_NAN, K(0.0));
    return mirrored(make_cplx(choose(cplx_is_zero(z), INF, zero_or_none), -zero_or_none), z);
}

RARE cplx complex_recip_rare(cplx z)
{
    cplx q = div_scaled(make_cplx(K(1.0), K(0.0)), z);
    q = make_cplx(abs(q.re), -choose(cplx_is_zero(z), K(0.0), abs(q.im)));
    return mirrored(q, z);
}
