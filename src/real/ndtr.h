/* Phi(x), the normal distribution function. It is normal_tail.h's Phi(-|x|), or 1 less that.

   Error: the tail has 0.43 u in f32 and 0.36 u in f64, and is never above the result. The final
   half follows, and a subnormal result is rounded again. In f32 that makes 0.93 / 2 + 0.5. In f64
   the tail has 0.26 u there, which makes 0.76 / 2 + 0.5.

   Budget: 0.97 ulp in f32, 0.88 ulp in f64. */
#pragma once

#include "real/normal_tail.h"

INLINE real real_ndtr(real x, mask *rare)
{
    *rare = exceeds(-TAIL_NORMAL, x);
    real a = tail_size(x, TAIL_NORMAL);
    dword tail = normal_tail(a, a);
    return choose(lt(x, K(0.0)), rounded(tail),
                  rounded(dw_fast_add(widen(K(1.0)), dw_negate(tail))));
}

INLINE real real_ndtr_everyday(real x, mask *known)
{
    *known = exceeds(-TAIL_SATURATED, x);
    return canonical(max(K(0.0), x));
}

RARE real real_ndtr_rare(real x) { return choose(is_nan(x), QUIET_NAN, normal_tail_anywhere(x)); }
