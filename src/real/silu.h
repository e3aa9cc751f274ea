/* x / (1 + e^-x), with sigmoid's denominator.

   Error: the denominator is good to 0.12 u, as sigmoid.h shows, and off_zero adds 0.008 u. The
   quotient is rounded once, even where it is subnormal, which makes 0.63 ulp.

   Beyond EXP_NORMAL the result is x or x e^x. times_exp has exp_core's 0.07 u and two roundings of
   a term under 0.023 of the result. That is 0.12 ulp and the final half, and a subnormal result is
   rounded again: 0.62 / 2 + 0.5.

   Budget: 0.81 ulp. */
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
