/* acos x is pi/2 - asin x up to |x| = 1/2; beyond, the core gives half of acos |x|, and
   acos(-x) = pi - acos x.

   Error: the core's 0.23 ulp and the final half. */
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
