/* asin |x| is the core's series up to 1/2, and pi/2 - acos |x| beyond.

   Error: the core's 0.23 ulp, which doubles just above 1/2, and the final half. */
#pragma once

#include "real/asin_core.h"

INLINE real real_asin(real x)
{
    dword a = asin_core(x);
    dword head = fast_two_fma(K(-2.0), a.hi, splat(quarter_turn_words[0]));
    real far = rounded(dw_plus_low(head, fma(K(-2.0), a.lo, splat(quarter_turn_words[1]))));
    return canonical(flip_sign(choose(asin_is_far(x), far, rounded(a)), x));
}
