/* acos x is pi/2 - asin x up to |x| = 1/2; beyond, the core gives half of acos |x|, and
   acos(-x) = pi - acos x.

   Error: above 1/2 the result is twice the core's value, with its 0.32 u in f32 and 0.24 u in f64,
   and the final half. Elsewhere the result is at least twice the term that joins pi/2 or pi, so the
   core's error counts half, and the two roundings of the low word add under 0.04 ulp.

   Budget: 0.82 ulp in f32, 0.74 ulp in f64. */
#pragma once

#include "real/asin_core.h"

INLINE real real_acos(real x)
{
    dword a = asin_core(x);
    real factor = flip_sign(choose(asin_is_far(x), K(2.0), K(-1.0)), x);
    real quarters = choose(asin_is_far(x), K(1.0) - with_sign(K(1.0), x), K(1.0));
    return canonical(
        rounded(plus_quarter_turns(quarters, make_dword(factor * a.hi, factor * a.lo))));
}
