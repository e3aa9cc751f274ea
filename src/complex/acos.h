/* acos z = -i acosh z in the upper half plane, and it commutes with conjugation.

   Its parts are those of acosh but for their signs, so the error is the one in asinh_core.h.

   Budget: 0.78 ulp. */
#pragma once

#include "complex/acosh.h"

INLINE cplx complex_acos(cplx z, mask *rare)
{
    cplx w = complex_acosh(z, rare);
    return make_cplx(abs(w.im), flip_sign(-w.re, z.im));
}

INLINE cplx acos_from_acosh(cplx w, cplx z)
{
    return mirrored(make_cplx(abs(w.im), -w.re), make_cplx(K(1.0), z.im));
}

INLINE cplx complex_acos_everyday(cplx z, mask *known)
{
    return acos_from_acosh(complex_acosh_everyday(z, known), z);
}

RARE cplx complex_acos_rare(cplx z) { return acos_from_acosh(complex_acosh_rare(z), z); }
