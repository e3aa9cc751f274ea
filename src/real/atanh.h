/* atanh |x| = log(1 + q) / 2, with q = 2|x| / (1 - |x|) as a double word.

   Error: the logarithm's 0.08 ulp and the final half. */
#pragma once

#include "real/log_core.h"

/* Below this x^3 / 3 is under 1/40 ulp, and 1 + q would hold q too coarsely. */
#define ATANH_LINEAR POW2(-DIGITS / 2 - 2)

INLINE real real_atanh(real x, mask *rare)
{
    real size = at_least_linear(abs(x));
    *rare = invert(lt(size, K(1.0)));
    dword q = dw_div(widen(size + size), fast_two_sum(K(1.0), -size));
    real twice = rounded(dw_log(dw_plus_low(fast_two_sum(K(1.0), q.hi), q.lo)));
    return choose(lt(size, ATANH_LINEAR), x, twice * with_sign(K(0.5), x));
}

INLINE real real_atanh_everyday(real x, mask *known)
{
    *known = invert(lt(abs(x), K(1.0)));
    return choose(eq(abs(x), K(1.0)), with_sign(INF, x), QUIET_NAN);
}

RARE real real_atanh_rare(real x)
{
    mask all;
    return real_atanh_everyday(x, &all);
}
