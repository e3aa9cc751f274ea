/* tan z = -i tanh(iz).

   Its parts are those of tanh, exchanged, and that file derives the error.

   Budget: 0.94 ulp. */
#pragma once

#include "complex/tanh.h"

INLINE cplx complex_tan(cplx z, mask *rare) { return swapped(complex_tanh(swapped(z), rare)); }

INLINE cplx complex_tan_everyday(cplx z, mask *known)
{
    return swapped(complex_tanh_everyday(swapped(z), known));
}

RARE cplx complex_tan_rare(cplx z) { return swapped(complex_tanh_rare(swapped(z))); }
