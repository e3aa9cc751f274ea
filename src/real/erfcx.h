/* e^(x^2) erfc x. It is erfc.h's R(x) for a moderate x >= 0, and 2 e^(x^2) - R(-x) for x < 0.
   Further out it is (1 + v P(v)) / (x sqrt pi), with v = 1 / x^2.

   Error: in f64, R is good to 0.27 u, as erfc.h shows. In f32 no x^2 is taken away, so R has the
   slope's 0.2 u at most, 0.032 u from r, 0.022 u from the fit, and 0.093 u from exp_core with its
   low word's rounding: 0.35 u. For x >= 0 the final half follows.

   For x < 0, E = 2 e^(x^2) has those 0.093 u, and 0.016 u from the square's low word. Summing the
   low words adds 0.023 u of E, and 0.023 u of R in f32 or 0.07 u in f64. So the error is under
   0.132 u E + 0.38 u R. While the result is in [1, 2), an ulp is 2u and E = result + R, with R <= 1
   and E < 2.7, which makes 0.37 ulp. From 2 up, R is under 0.31 of the result, which makes 0.3 ulp.
   Each has the final half too.

   Further out, v P(v) is under 1/200, so its roundings and the fit add under 0.06 ulp. At a huge x
   it vanishes, and a subnormal result is rounded twice: 0.5 / 2 + 0.5.

   Budget: 0.87 ulp. */
#pragma once

#include "real/erfc.h"

#define ERFCX_FAR K(PICK(10.0, 28.0))

/* Up to here, the low word of 1 / x is normal. */
#define ERFCX_HUGE POW2(EMAX - 2 * DIGITS)

// sollya: words(1 / sqrt(pi))
TABLE inverse_root_pi[] = {
#if F32
    0x1.20dd76p-1f,
    -0x1.f7ac92p-26f,
#else
    0x1.20dd750429b6dp-1,
    0x1.1ae3a914fed8p-57,
#endif
};

// sollya: fit(erfc_asymptote(), 1, degrees(1, pick(3, 6), 1), [0; 1 / pick(10, 28)^2])
TABLE erfcx_far_poly[] = {
#if F32
    /* relative error 2^-30.7 */
    -0x1.ffffb6p-2f,
    0x1.7fa784p-1f,
    -0x1.c1982ep0f,
#else
    /* relative error 2^-69.3 */
    -0x1.fffffffffffffp-2, 0x1.7ffffffffe67bp-1, -0x1.dffffff199fd9p0,
    0x1.a3ffe12b51b0ep2,   -0x1.d85dfa3f80b9ap4, 0x1.3b78f3091548dp7,
#endif
};

INLINE real erfcx_far(real x)
{
    dword q = dw_div(DWORD(inverse_root_pi), widen(x));
    real inverse = K(1.0) / x, v = flushed_product(inverse, inverse, -DIGITS - 8);
    return q.hi + fma(q.hi * v, polynomial(v, erfcx_far_poly), q.lo);
}

INLINE real real_erfcx(real x, mask *rare)
{
    *rare = either(exceeds(x, ERFCX_HUGE), lt(x, -ERFC_NORMAL));
    real a = min(abs(x), ERFCX_FAR);
    dword near = erfc_scaled(a), square = floored_two_square(clamp(-x, K(0.0), ERFC_NORMAL));
    exp_reduced at = exp_reduce(square.hi);
    dword mirrored_sum = dw_fast_add(exp_core(at.k + 16, at.r + square.lo), dw_negate(near));
    real y = choose(lt(x, K(0.0)), rounded(mirrored_sum), rounded(near));
    return choose(gt(x, ERFCX_FAR), erfcx_far(clamp(x, ERFCX_FAR, ERFCX_HUGE)), y);
}

INLINE real real_erfcx_everyday(real x, mask *known)
{
    *known = either(exceeds(-ERFCX_FAR, x), is_infinite(x));
    return zero_or_infinity(-x);
}

/* R no longer shows beside the exponential, and at a huge x the result is proportional to 1 / x. */
RARE real real_erfcx_rare(real x)
{
    dword square = floored_two_square(clamp(-x, K(0.0), ERFCX_FAR));
    exp_reduced at = exp_reduce(square.hi);
    real small = scale(erfcx_far(max(x, ERFCX_HUGE) * POW2(-2 * DIGITS)), WHOLE(-2 * DIGITS));
    real y = choose(lt(x, K(0.0)), exp_scaled(at.k + 16, at.r + square.lo), small);
    return choose(is_finite(x), y, zero_or_infinity(-x));
}
