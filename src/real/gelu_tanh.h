/* x (1 + tanh u) / 2 = x / (1 + e^(-2u)), with u = sqrt(2 / pi) (x + 0.044715 x^3) as a double
   word. Both constants are taken as the exact numbers that are written here.

   Error, in units of 2^-p: the terms of the exponent have one sign, and it is good to 0.001 until
   the result vanishes. Adding its low word to r costs 0.016. The rest is as in silu.h, whose
   denominator and tail each have 0.12, and off_zero adds 0.01 near zero. That is under 0.15 ulp and
   the final half. In the tail a subnormal result is rounded again: 0.637 / 2 + 0.5.

   Budget: 0.82 ulp. */
#pragma once

#include "real/silu.h"

/* Up to the first, |2u| is under EXP_NORMAL. */
#define GELU_TANH_NORMAL K(PICK(9.9, 21.0))
#define GELU_TANH_SATURATED K(PICK(11.0, 22.0))

/* The coefficients of -2u. The first one's high word is a multiple of the last place of any sum. */
// sollya: on_grid(-sqrt(8 / pi), 2^(6 - p)) @ words(-sqrt(8 / pi) * 44715 / 10^6)
TABLE gelu_tanh_poly[] = {
#if F32
    -0x1.98844p0f,
    -0x1.33d436p-20f,
    -0x1.2444f2p-4f,
    -0x1.49b16ap-29f,
#else
    -0x1.9884533d4366p0,
    0x1.ee5e069875fe9p-49,
    -0x1.2444f2a4d8b4bp-4,
    0x1.6c843a29d1c7p-61,
#endif
};

INLINE exp_reduced gelu_tanh_reduce(real x)
{
    dword square = two_product(x, x), cubic = DWORD(gelu_tanh_poly + 2);
    dword sum = fast_two_fma(square.hi, cubic.hi, splat(gelu_tanh_poly[0]));
    sum.lo = fma(square.hi, cubic.lo, fma(square.lo, cubic.hi, sum.lo + splat(gelu_tanh_poly[1])));
    dword exponent = dw_times(sum, x);
    exp_reduced at = exp_reduce(exponent.hi);
    at.r = at.r + exponent.lo;
    return at;
}

INLINE real real_gelu_tanh(real x, mask *rare)
{
    *rare = beyond(x, GELU_TANH_NORMAL);
    exp_reduced at = gelu_tanh_reduce(off_zero(zero_where(*rare, x)));
    return over_one_plus_exp(x, at.k, at.r);
}

INLINE real real_gelu_tanh_everyday(real x, mask *known)
{
    return ramp(x, GELU_TANH_NORMAL, GELU_TANH_SATURATED, known);
}

RARE real real_gelu_tanh_rare(real x)
{
    real size = min(abs(x), GELU_TANH_SATURATED);
    exp_reduced at = gelu_tanh_reduce(size);
    return ramp_tail(x, widen(size), at.k, at.r);
}
