/* sin z = -i sinh(iz).

   Its parts are those of sinh, exchanged, so the error is the one in sinh_core.h.

   Budget: 0.91 ulp. */
#pragma once

#include "complex/sinh.h"

INLINE cplx complex_sin(cplx z, mask *rare) { return swapped(complex_sinh(swapped(z), rare)); }

INLINE cplx complex_sin_everyday(cplx z, mask *known)
{
    return swapped(complex_sinh_everyday(swapped(z), known));
}

RARE cplx complex_sin_rare(cplx z) { return swapped(complex_sinh_rare(swapped(z))); }
