/* log(e^a + e^b) = top + L, where top is the greater argument and L = log(1 + e^-|a - b|).

   The two terms cancel along the curve e^a + e^b = 1. Beside it, the result is log(1 + t), with
   t = e^a + e^b - 1 from exp_gap.h.

   Error: the difference is exact as a double word. L has exp_core's 0.07 u, 0.016 u from adding the
   difference's low word to r, and dw_log1p's 0.1 u. Its low word is under 1/59 of it, and is
   rounded in the sum: 0.017 u. That is 0.21 u of L. The common path keeps the results that are at
   least L / 2 in size, so it has 0.42 ulp and the final half.

   Where the arguments are far apart and top is tiny, e^bottom has exp_core's 0.07 u and two
   roundings of a low word under 0.023 of it. Those 0.12 u count at most twice in the same way.
   Beside the curve, t is good to 0.1 u, which counts at most 1.2 times since the result is under
   0.35 in size, and dw_log1p adds 0.1 u. So the rare path has 0.24 ulp and the final half, and a
   subnormal result is rounded again: 0.74 / 2 + 0.5. It shares exp_gap.h's assumption.

   Budget: 0.92 ulp. */
#pragma once

#include "real/exp_gap.h"
#include "real/softplus.h"

/* e^-SOFTPLUS_NORMAL does not show beside a number above this. */
#define LOGADDEXP_TINY POW2(PICK(-60, -900))

INLINE real real_logaddexp(real a, real b, mask *rare)
{
    real top = max(a, b);
    dword difference = two_sum(min(b, a), -top);
    mask far = beyond(difference.hi, SOFTPLUS_NORMAL);
    dword rest =
        log1p_exp(make_dword(zero_where(far, difference.hi), zero_where(far, difference.lo)));
    real y = rounded(dw_plus_low(two_sum(top, rest.hi), rest.lo));
    *rare = either(far, lt(abs(y + y), rest.hi));
    return y;
}

INLINE real real_logaddexp_everyday(real a, real b, mask *known)
{
    real top = max(a, b);
    *known = beyond(a - b, choose(lt(abs(top), LOGADDEXP_TINY), EXP_SATURATED, SOFTPLUS_NORMAL));
    return choose(unordered(a, b), QUIET_NAN, top + K(0.0));
}

/* Where the arguments are far apart and top is tiny, the result is top + e^bottom. The
   other rare lanes are beside the curve, where -top is under 3/2 log 2. */
RARE real real_logaddexp_rare(real a, real b)
{
    mask known, far = beyond(a - b, SOFTPLUS_NORMAL);
    real limit = real_logaddexp_everyday(a, b, &known);
    real top = zero_where(known, max(a, b)), bottom = zero_where(known, min(a, b));

    exp_reduced at = exp_reduce(bottom);
    dword term = exp_core(at.k & 15, at.r);
    real sum = rounded(dw_add(widen(scale(top, -exp_octave(at.k))), term));
    real y = scale(sum, exp_octave(at.k));

    mask beside_curve = both(lt(top, K(0.0)), gt(top, K(-1.1)));
    mask cancels = both(beside_curve, either(invert(far), lt(abs(sum + sum), term.hi)));
    if (any(cancels)) {
        scaled t = exp_plus_expm1(cancels, bottom, top);
        real size = scale(t.value.hi, t.shift);
        mask small = lt(abs(size), LOG_NEAR_ONE);
        dword plain = make_dword(zero_where(small, size), scale(t.value.lo, t.shift));
        real near = scale(rounded(log_near_one(t.value, size)), t.shift);
        y = choose(cancels, choose(small, near, rounded(dw_log1p(plain))), y);
    }
    return choose(known, limit, y);
}
