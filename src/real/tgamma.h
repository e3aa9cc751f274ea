/* The gamma function. As in Annex F, it is infinite at a zero, and NaN at the other poles and at
   -inf.

   Error: the core's 0.1 ulp, the exponential's 0.09, the product's 0.05 and the final half.
   Rounding again into the subnormals halves that sum and adds a half. */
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
