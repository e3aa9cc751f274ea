/* atanh |x| = log(1 + q) / 2, with q = 2|x| / (1 - |x|) as a double word.

   Error: 1 - |x| is exact as a double word, so q is good to a few u^2, and 1 + q holds it to
   0.003 u or better. dw_log has 0.1 u. Above 2^p, 1 + q may be off by 1, which is under 0.07 u of a
   logarithm so large that its other errors are under 0.001 u. Halving is exact, and the final half
   is all that is left. Below ATANH_LINEAR the result is x.

   Budget: 0.61 ulp. */
#pragma once

#include "real/early_exit.h"
#include "real/log_core.h"

/* Below this x^3 / 3 is under 1/24 ulp, and 1 + q would hold q too coarsely. */
#define ATANH_LINEAR POW2(-DIGITS / 2 - 2)

INLINE real real_atanh(real x, mask *rare)
{
    real size = at_least_linear(abs(x));
    *rare = invert(lt(size, K(1.0)));
    if (exits_early(*rare))
        return x;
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
