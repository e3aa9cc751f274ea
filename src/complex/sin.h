/* sin z = -i sinh(iz). */
#pragma once

#include "complex/sinh.h"

INLINE cplx complex_sin(cplx z, mask *rare) { return swapped(complex_sinh(swapped(z), rare)); }

INLINE cplx complex_sin_everyday(cplx z, mask *known)
{
    return swapped(complex_sinh_everyday(swapped(z), known));
}

RARE cplx complex_sin_rare(cplx z) { return swapped(complex_sinh_rare(swapped(z))); }
