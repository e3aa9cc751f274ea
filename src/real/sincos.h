/* The sine and the cosine, with the bits and the errors of sin.h and cos.h. */
#pragma once

#include "real/sincos_core.h"

INLINE cplx real_sincos(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    angle a = reduce_moderate(abs(x));
    return make_cplx(flip_sign(sin_of(a), x), cos_of(a));
}

INLINE cplx real_sincos_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return make_cplx(QUIET_NAN, QUIET_NAN);
}

RARE cplx real_sincos_rare(real x)
{
    angle a = reduce_rare(abs(x));
    return make_cplx(canonical(flip_sign(sin_of(a), x)), canonical(cos_of(a)));
}
