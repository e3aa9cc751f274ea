/* The gamma function. As in Annex F, it is infinite at a zero, and NaN at the other poles and at
   -inf.

   Error: adding the exponent's low word to r costs 0.016 u, exp_core has 0.07 u, and times_exp has
   two roundings of 0.023 u: 0.132 u. times_exp also drops the excess, up to 0.022, times the
   factor's low word, whose size gamma_core.h gives.

   Where P = 1, that costs 0.132 u, and the exponent is good to 0.036 u. The sum is 0.3 ulp and the
   final half, and a subnormal result is rounded again: 0.8 / 2 + 0.5. At a tiny x, 1 / x is within
   2^-16 u of the result.

   For |x| under GAMMA_SHIFT, the exponent is good to 0.004 u. In f32 the dropped term is 0.27 u,
   which makes 0.41 ulp and the final half. In f64 it is 0.53 u, which makes 1.17 ulp, and even half
   an ulp of each actual intermediate value adds up to 1.004 near x = -0.0158. That is more than the
   promise, so for |x| < 8 the f64 budget rests on the search alone. To pass it, some fifteen
   roundings would all have to be near their worst at once.

   Budget: 0.91 ulp in f32, 0.99 ulp in f64. */
#pragma once

#include "real/exp_core.h"
#include "real/gamma_core.h"

/* Up to the first, the exponential and the result are well inside the normal range. From the second
   on, the result overflows or rounds to zero. */
#define TGAMMA_NORMAL K(PICK(28.0, 165.0))
#define TGAMMA_SATURATED K(PICK(44.0, 186.0))

INLINE real tgamma_from(word k, real r, gamma_parts parts, real x)
{
    real size = times_exp(k, r + parts.exponent.lo, parts.factor);
    return flip_sign(size, sign_of_gamma(x));
}

INLINE real real_tgamma(real x, mask *rare)
{
    mask extreme = either(beyond(x, TGAMMA_NORMAL), lt(abs(x), POW2(-GAMMA_RANGE)));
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
    gamma_parts parts = gamma_reduce(choose(either(known, tiny), K(1.0), x));
    exp_reduced at = exp_reduce(parts.exponent.hi);
    real y = scale(tgamma_from(at.k & 15, at.r, parts, x), exp_octave(at.k));
    return choose(known, limit, choose(tiny, K(1.0) / x, y));
}
