/* The gamma function. As in Annex F, it is infinite at a zero, and NaN at the other poles and at
   -inf.

   Error: adding the exponent's low word to r costs 0.016 u, exp_core has 0.07 u, and times_exp has
   two roundings of 0.023 u: 0.132 u. times_exp also drops the excess, up to 0.022, times the
   factor's low word, whose size gamma_core.h gives. In f64 that could break the promise, so the
   factor is normalised, and the dropped term is 0.022 u. With the exponent's 0.004 u the sum is
   0.16 ulp and the final half, and a subnormal result is rounded again: 0.66 / 2 + 0.5.

   In f32 where P = 1, the dropped term is 0.132 u, and the exponent is good to 0.036 u. The sum is
   0.3 ulp and the final half, which is 0.9 for a subnormal result. For |x| under GAMMA_SHIFT those
   figures are 0.27 u and 0.004 u, which makes 0.41 ulp and the final half.

   At a tiny x, 1 / x is within 2^-16 u of the result.

   Budget: 0.91 ulp in f32, 0.83 ulp in f64. */
#pragma once

#include "real/early_exit.h"
#include "real/exp_core.h"
#include "real/gamma_core.h"

/* Up to the first, the exponential and the result are well inside the normal range. From the second
   on, the result overflows or rounds to zero. */
#define TGAMMA_NORMAL K(PICK(28.0, 165.0))
#define TGAMMA_SATURATED K(PICK(44.0, 186.0))

INLINE real tgamma_from(word k, real r, gamma_parts parts, real x)
{
    dword factor = F32 ? parts.factor : normalised(parts.factor);
    real size = times_exp(k, r + parts.exponent.lo, factor);
    return flip_sign(size, sign_of_gamma(x));
}

INLINE real real_tgamma(real x, mask *rare)
{
    mask extreme = either(beyond(x, TGAMMA_NORMAL), lt(abs(x), POW2(-GAMMA_RANGE)));
    *rare = extreme;
    if (exits_early(extreme))
        return x;
    gamma_parts parts = gamma_reduce(choose(extreme, K(1.0), x));
    *rare = either(extreme, is_nan(parts.factor.lo));
    exp_reduced at = exp_reduce(parts.exponent.hi);
    return tgamma_from(at.k, at.r, parts, x);
}

INLINE real real_tgamma_everyday(real x, mask *known)
{
    mask pole = is_negative_whole(x);
    *known = either(either(pole, is_zero(x)), beyond(x, TGAMMA_SATURATED));
    real limit = with_sign(zero_where(lt(x, K(0.0)), INF), sign_of_gamma(x));
    return choose(either(pole, is_nan(x)), QUIET_NAN, limit);
}

RARE real real_tgamma_rare(real x)
{
    mask known, tiny = lt(abs(x), POW2(-GAMMA_RANGE));
    real limit = real_tgamma_everyday(x, &known);
    real y = choose(known, limit, K(1.0) / x);
    mask settled = either(known, tiny);
    if (!any(invert(settled)))
        return y;
    gamma_parts parts = gamma_reduce(choose(settled, K(1.0), x));
    exp_reduced at = exp_reduce(parts.exponent.hi);
    return choose(settled, y, scale(tgamma_from(at.k & 15, at.r, parts, x), exp_octave(at.k)));
}
