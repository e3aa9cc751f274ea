/* log(x / (1 - x)). With s the lesser of x and 1 - x, which is exact, its size is
   log(1 + (1 - 2s) / s). Nothing cancels, even beside 1/2.

   Error: 1 - 2s is exact as a double word, and the quotient t is good to a few u^2. dw_log1p has
   0.1 u. Above 2^p, its 1 + t may be off by 1, which is under 0.07 u of a logarithm so large that
   its other errors are under 0.001 u. The rare path's log x is off by x < 2^-(p + 16), and has
   log_core's smaller error. No result is subnormal, so the final half is all that is left.

   Budget: 0.61 ulp. */
#pragma once

#include "real/log_core.h"

/* Below this, the result is log x. */
#define LOGIT_TINY (-DIGITS - 16)

INLINE real real_logit(real x, mask *rare)
{
    *rare = outside(x, LOGIT_TINY, 0);
    real s = choose(*rare, K(0.5), min(x, K(1.0) - x));
    dword t = dw_div(fast_two_sum(K(1.0), K(-2.0) * s), widen(s));
    return with_sign(rounded(dw_log1p(t)), x - K(0.5));
}

INLINE real real_logit_everyday(real x, mask *known)
{
    *known = invert(both(gt(x, K(0.0)), lt(x, K(1.0))));
    return choose(is_zero(x), -INF, choose(eq(x, K(1.0)), INF, QUIET_NAN));
}

RARE real real_logit_rare(real x)
{
    mask known;
    real limit = real_logit_everyday(x, &known);
    return choose(known, limit, rounded(log_core(normal_pattern(abs(x)))));
}
