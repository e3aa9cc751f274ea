/* atan z = -i atanh(iz).

   Its parts are those of atanh, exchanged, and that file derives the error.

   Budget: 0.76 ulp. */
#pragma once

#include "complex/atanh.h"

INLINE cplx complex_atan(cplx z, mask *rare) { return swapped(complex_atanh(swapped(z), rare)); }

INLINE cplx complex_atan_everyday(cplx z, mask *known)
{
    return swapped(complex_atanh_everyday(swapped(z), known));
}

RARE cplx complex_atan_rare(cplx z) { return swapped(complex_atanh_rare(swapped(z))); }
