/* x / (1 + e^-x), with sigmoid's denominator.

   Error: sigmoid's. In the tail, the exponential's 0.07 ulp, the product's 0.05 and the final half,
   which rounding again into the subnormals makes 0.82. */
#pragma once

#include "real/ramp.h"
#include "real/sigmoid.h"

#define SILU_SATURATED K(PICK(110.0, 753.0))

INLINE real over_one_plus_exp(real x, word k, real r)
{
    dword under = one_plus_exp(k, r);
    return rounded_quotient(widen(x), under, K(1.0) / under.hi);
}

INLINE real real_silu(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    exp_reduced at = exp_reduce(off_zero(-zero_where(*rare, x)));
    return over_one_plus_exp(x, at.k, at.r);
}

INLINE real real_silu_everyday(real x, mask *known)
{
    return ramp(x, EXP_NORMAL, SILU_SATURATED, known);
}

RARE real real_silu_rare(real x)
{
    real size = min(abs(x), SILU_SATURATED);
    exp_reduced at = exp_reduce(-size);
    return ramp_tail(x, widen(size), at.k, at.r);
}
