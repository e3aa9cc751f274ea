/* x^y = e^(y log x). The powers 2, 1/2 and -1 are correctly rounded instead, so that they equal a
   product, a square root and a quotient.

   Error: an absolute error in the exponent is a relative one in the result. Until the result
   overflows or vanishes, the exponent is under 104 in f32 and 746 in f64. So fine_log's 0.001 u and
   0.00012 u of it come to 0.104 u at most, and the product with y adds a few u^2 of it. Adding its
   low word to r costs 0.016 u, and exp_core has 0.07 u. That is 0.19 ulp and the final half, and a
   subnormal result is rounded again: 0.69 / 2 + 0.5.

   Budget: 0.85 ulp. */
#pragma once

#include "real/exp_core.h"
#include "real/fine_log.h"

/* Whether |y| is 1/2, 1, 2 or 4, which is quicker to ask than whether y is one of the three. */
INLINE mask may_be_simple(real y)
{
    return invert(has_bits(bits(y) - POW2_BITS(-1), W(~(SIGN_BIT | 3 * BIT(FRACTION)))));
}

INLINE real with_simple_powers(real size, real y, real result)
{
    result = choose(eq(y, K(2.0)), size * size, result);
    if (any(eq(y, K(0.5))))
        result = choose(eq(y, K(0.5)), sqrt(size), result);
    if (any(eq(y, K(-1.0))))
        result = choose(eq(y, K(-1.0)), K(1.0) / size, result);
    return result;
}

typedef struct {
    mask whole;   /* y is */
    mask no_root; /* x is negative and finite, and y is not whole */
    word sign;    /* of x^y, if y is whole */
} power_signs;

/* The sum's last place is the units' place of y. From 2^p up every float is even. */
INLINE power_signs signs_of_power(real x, real y)
{
    real n = min(POW2(DIGITS), abs(y));
    real rounder = zero_where(le(POW2(FRACTION), n), POW2(FRACTION)), sum = n + rounder;
    mask whole = eq(sum - rounder, n), negative = below(bits(x) - (SIGN_BIT + 1), bits(INF) - 1);
    power_signs signs = {whole, both(negative, invert(whole)),
                         bits(x) & (bits(sum) << PICK(31, 63))};
    return signs;
}

/* x^y from |x|^y, by Annex F:
       pow(1, y) = pow(x, 0) = 1, even for NaN      pow(-1, +-inf) = 1
       a finite x < 0 to a power that is not whole is NaN
       only an odd power keeps a minus sign, that of -0 and -inf too */
INLINE real pow_from_size(real x, real y, power_signs signs, real result)
{
    result = choose(either(eq(abs(x), K(1.0)), is_zero(y)), K(1.0), result);
    result = choose(signs.whole, from_bits(bits(result) | signs.sign), result);
    return choose(either(signs.no_root, is_nan(result)), QUIET_NAN, result);
}

/* Takes negative bases, the simple powers, and results that are zero, infinite or NaN. The
   logarithm of zero or infinity comes out finite, but has the right sign. */
INLINE real pow_untidy(real x, real y, dword exponent, mask *rare)
{
    power_signs signs = signs_of_power(x, y);
    mask abnormal = beyond(exponent.hi, EXP_NORMAL);
    mask settled = either(
        either(is_not_positive_finite(abs(x)), beyond(exponent.hi, EXP_SATURATED)), signs.no_root);
    *rare = either(below(bits(abs(x)) - 1, W(FRACTION_BITS)), both(abnormal, invert(settled)));
    exp_reduced at = exp_reduce(zero_where(abnormal, exponent.hi));
    real limit = max(K(0.0), choose(settled, exponent.hi, K(1.0)) * max(INF, x));
    real result = choose(settled, limit, exp_rounded(at.k, at.r + exponent.lo));
    if (any(may_be_simple(y)))
        return pow_from_size(x, y, signs, with_simple_powers(abs(x), y, result));
    return pow_from_size(x, y, signs, result);
}

/* x^y, given y log |x|. */
INLINE real pow_from_exponent(real x, real y, dword exponent, mask *rare)
{
    *rare = either(either(log_is_rare(x), may_be_simple(y)), beyond(exponent.hi, EXP_NORMAL));
    if (any(*rare))
        return pow_untidy(x, y, exponent, rare);
    exp_reduced at = exp_reduce(exponent.hi);
    return exp_rounded(at.k, at.r + exponent.lo);
}

/* For a finite x other than zero. */
INLINE real pow_anywhere(real x, real y, dword exponent)
{
    exp_reduced at = exp_reduce(saturated(exponent.hi, EXP_SATURATED));
    real low = zero_where(beyond(exponent.hi, EXP_SATURATED), exponent.lo);
    real result = with_simple_powers(abs(x), y, exp_scaled(at.k, at.r + low));
    return pow_from_size(x, y, signs_of_power(x, y), result);
}

INLINE real real_pow(real x, real y, mask *rare)
{
    return pow_from_exponent(x, y, dw_times(fine_log(bits(abs(x))), y), rare);
}

RARE real real_pow_rare(real x, real y)
{
    return pow_anywhere(x, y, dw_times(fine_log(normal_pattern(abs(x))), y));
}
