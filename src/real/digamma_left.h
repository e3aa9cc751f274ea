/* psi(-a), by reflection: it is psi(1 + a) + pi cot(pi a). With gamma_core.h's z and P,

       psi(1 + a) = log z - 1 / (2 z) - 1 / (12 z^2) + S(1 / z^2) / z^4 - P' / P.

   The two terms cancel at a zero between every two poles, and there are too many of those for a
   table. So double words give the results that are at least DIGAMMA_CLOSE log z in size, and
   long_digamma.h gives the rest, which are under one in a thousand.

   Error, which is absolute, where the terms cancel: neither is above log z. The cotangent is a
   quotient of two sines whose angles add up to a quarter turn, and so has gamma_core.h's 0.0002 u
   only once. In f32, the fine logarithm adds 0.0002 u log z. The term in S is under 1/30000, and
   its nine roundings and the fit add 0.00035 u, which is under 0.00026 u log z. In f64 those two
   add 0.00002 u and 0.00003 u. So the sum is 0.00066 u log z in f32 and 0.00023 u log z in f64,
   which is 0.34 ulp and 0.24 ulp of the least result. */
#pragma once

#include "real/gamma_core.h"
#include "real/long_digamma.h"
#include "real/reduce_angle.h"

#define DIGAMMA_CLOSE POW2(PICK(-9, -10))

// sollya: digamma_rest(pick(4, 8), pick(3, 7))
TABLE digamma_stirling_poly[] = {
#if F32
    /* absolute error 2^-37.4 */
    0x1.11110ep-7f,
    -0x1.0401fp-8f,
    0x1.0c6de2p-8f,
    -0x1.6e662ap-8f,
#else
    /* absolute error 2^-71.3 */
    0x1.111111111111p-7,  -0x1.041041040c946p-8, 0x1.111110fda9705p-8, -0x1.f07bf7c5641d3p-8,
    0x1.598bc53aa5a8dp-6, -0x1.53fac712088cep-4, 0x1.aac5cb98e215dp-2, -0x1.e0a4ec7c949acp0,
#endif
};

/* psi(z), given log z.hi. */
INLINE dword digamma_stirling(dword z, dword logarithm)
{
    dword inverse = dw_div(widen(K(1.0)), z);
    dword half_and_twelfth = dw_fast_add(widen(K(0.5)), dw_mul(inverse, DWORD(one_twelfth)));
    dword sum = dw_fast_add(logarithm, dw_negate(dw_mul(inverse, half_and_twelfth)));
    real v = fma(inverse.hi, inverse.hi, K(2.0) * inverse.hi * inverse.lo);
    real low = fma(z.lo, inverse.hi, sum.lo);
    return fast_two_sum(sum.hi, fma(v * v, polynomial(v, digamma_stirling_poly), low));
}

/* P' / P, with the factors paired about the middle one, b. Each b^2 - k^2 is exact. */
INLINE dword rising_slope(real a)
{
    dword b = sorted_two_sum(a, K(0.5) * GAMMA_SHIFT), b2 = dw_square(b);
    dword sum = dw_div(widen(K(0.5)), b2);
    UNROLL
    for (int k = 1; k < PICK(2, 4); k++)
        sum = dw_add(sum, dw_div(widen(K(1.0)), make_dword(b2.hi - WHOLE(k * k), b2.lo)));
    return dw_mul(sum, dw_rescaled(b, K(2.0)));
}

/* pi cot(pi a), where a - r is whole and |r| <= 1/2. */
INLINE dword pi_cotangent(real a, real r)
{
    dword rest = fast_two_sum(K(0.5), -abs(r)), whole_pi = dw_rescaled(DWORD(half_pi), K(2.0));
    dword cosine = dw_mul(sinc_of_square(dw_square(rest)), dw_mul(rest, whole_pi));
    return dw_flip_sign(dw_div(cosine, sinpi_over_pi(a)), r);
}

/* For an a that is not whole, from 2^-GAMMA_RANGE up. */
INLINE real digamma_left(real a)
{
    mask small = lt(a, GAMMA_SHIFT);
    dword z = sorted_two_sum(a, choose(small, GAMMA_SHIFT, K(1.0)));
    dword logarithm = fine_log(bits(z.hi)), right = digamma_stirling(z, logarithm);
    if (any(small))
        right = dw_choose(small, dw_add(right, dw_negate(rising_slope(a))), right);
    real r = a - nearest_to_size(a), y = rounded(dw_add(right, pi_cotangent(a, r)));
    mask doubt = lt(abs(y), DIGAMMA_CLOSE * logarithm.hi);
    return any(doubt) ? choose(doubt, long_digamma(doubt, a, r), y) : y;
}
