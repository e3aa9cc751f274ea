/* What the generated loops need beyond the lane layer. A part is a
   real operand of a complex function, and fills the lanes in the same order as the complex ones. */
#pragma once

#include "lanes/lanes.h"

INLINE cplx load_complex(const char *from)
{
    cplx z;
    load_parts(from, &z.re, &z.im);
    return z;
}

INLINE void store_complex(char *to, cplx z) { store_parts(to, z.re, z.im); }
INLINE real load_part(const char *from) { return part_order(load_real(from)); }
INLINE void store_part(char *to, real x) { store_real(to, part_order(x)); }
