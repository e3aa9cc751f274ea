/* acosh x = log(x + sqrt(x^2 - 1)). x^2 - 1 is exact as a double word until x is so large that the
   1 does not show.

   Error: the root's 0.01 ulp, the logarithm's 0.08 and the final half. */
#pragma once

#include "real/asinh_core.h"

INLINE real real_acosh(real x, mask *rare)
{
    real size = at_least_linear(x);
    dword square = two_product(size, size);
    dword root = dw_sqrt(fast_two_sum(square.hi - K(1.0), square.lo));
    real y = rounded(dw_log(dw_plus_low(fast_two_sum(x, root.hi), root.lo)));
    *rare = outside(x, 0, EMAX / 2);
    return y;
}

INLINE real real_acosh_everyday(real x, mask *known)
{
    *known = outside(x, 0, EMAX + 1);
    return choose(eq(x, INF), INF, QUIET_NAN);
}

RARE real real_acosh_rare(real x) { return choose(gt(x, K(1.0)), log_of_twice(x), QUIET_NAN); }
