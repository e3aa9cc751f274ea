/* |z|, with the bits of hypot, whose file derives the error.

   Budget: 0.93 ulp. */
#pragma once

#include "real/hypot.h"

INLINE real complex_abs(cplx z, mask *rare) { return real_hypot(z.re, z.im, rare); }

INLINE real complex_abs_everyday(cplx z, mask *known)
{
    return real_hypot_everyday(z.re, z.im, known);
}

RARE real complex_abs_rare(cplx z) { return real_hypot_rare(z.re, z.im); }
