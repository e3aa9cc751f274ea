/* asin |x| is the core's series up to 1/2, and pi/2 - acos |x| beyond.

   Error: up to 1/2 it is the core's, and a tiny x is its own result. Beyond, the core gives
   a <= pi/6, and the result pi/2 - 2a is above 1/2, so its ulp is at least u. The core's 0.32 u or
   0.24 u of 2a are then 0.336 or 0.252 ulp. The low word is under 1/16, so its rounding adds 0.032.
   Then comes the final half.

   Budget: 0.87 ulp in f32, 0.79 ulp in f64. */
#pragma once

#include "real/asin_core.h"

INLINE real real_asin(real x)
{
    dword a = asin_core(x);
    dword head = fast_two_fma(K(-2.0), a.hi, splat(quarter_turn_words[0]));
    real far = rounded(dw_plus_low(head, fma(K(-2.0), a.lo, splat(quarter_turn_words[1]))));
    return canonical(flip_sign(choose(asin_is_far(x), far, rounded(a)), x));
}
