/* asin z = -i asinh(iz).

   Its parts are those of asinh, exchanged, so the error is the one in asinh_core.h.

   Budget: 0.78 ulp. */
#pragma once

#include "complex/asinh.h"

INLINE cplx complex_asin(cplx z, mask *rare) { return swapped(complex_asinh(swapped(z), rare)); }

INLINE cplx complex_asin_everyday(cplx z, mask *known)
{
    return swapped(complex_asinh_everyday(swapped(z), known));
}

RARE cplx complex_asin_rare(cplx z) { return swapped(complex_asinh_rare(swapped(z))); }
