/* The sine and the cosine, with the bits and the errors of sin.h and cos.h.

   Budget: 0.85 ulp. */
#pragma once

#include "real/sincos_core.h"

INLINE cplx real_sincos(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    angle a = reduce_moderate(at_least_linear(abs(x)));
    return make_cplx(signed_sin(a, x), cos_of(a));
}

INLINE cplx real_sincos_wider(real x, mask *rare)
{
    angle a = reduce_large(at_least_linear(abs(x)), 0, rare);
    return make_cplx(signed_sin(a, x), cos_of(a));
}

INLINE cplx real_sincos_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return make_cplx(QUIET_NAN, QUIET_NAN);
}

RARE cplx real_sincos_rare(real x)
{
    angle a = reduce_any(at_least_linear(abs(x)), 0);
    return make_cplx(canonical(flip_sign(sin_of(a), x)), canonical(cos_of(a)));
}
