/* cos z = cosh(iz).

   Turning z is exact, so the error is the one in sinh_core.h.

   Budget: 0.91 ulp. */
#pragma once

#include "complex/cosh.h"

INLINE cplx complex_cos(cplx z, mask *rare) { return complex_cosh(make_cplx(-z.im, z.re), rare); }

INLINE cplx complex_cos_everyday(cplx z, mask *known)
{
    return complex_cosh_everyday(make_cplx(-z.im, z.re), known);
}

RARE cplx complex_cos_rare(cplx z) { return complex_cosh_rare(make_cplx(-z.im, z.re)); }
