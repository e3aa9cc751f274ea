/* arg z, with the bits of atan2, whose file derives the error.

   Budget: 0.76 ulp. */
#pragma once

#include "real/atan2.h"

INLINE real complex_arg(cplx z, mask *rare) { return real_atan2(z.im, z.re, rare); }

INLINE real complex_arg_everyday(cplx z, mask *known)
{
    return real_atan2_everyday(z.im, z.re, known);
}

RARE real complex_arg_rare(cplx z) { return real_atan2_rare(z.im, z.re); }
