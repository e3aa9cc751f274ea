/* log(x / (1 - x)). With s the lesser of x and 1 - x, which is exact, its size is
   log(1 + (1 - 2s) / s). Nothing cancels, even beside 1/2.

   Error: the logarithm's 0.08 ulp and the final half. */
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
