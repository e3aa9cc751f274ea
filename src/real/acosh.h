/* acosh x = log(x + sqrt(x^2 - 1)). x^2 - 1 is exact as a double word until x is so large that the
   1 does not show.

   Error: dw_sqrt leaves 0.004 u of the root. That counts root / (x + root) = (1 - e^(-2y)) / 2
   times in the result y, which is under y. dw_log adds 0.1 u. From x^2 = 2^p up the 1 may be lost,
   which is under 0.03 u of a logarithm so large that its other errors are under 0.001 u. The rare
   path has log_core's error alone. Each has the final half too.

   Budget: 0.61 ulp. */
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
