/* 1 / sqrt(x), by Newton's method from an integer seed: halving the bits halves the logarithm.

   Error: the seed is within 3.5%, and a step turns a relative error e into 1.5 e^2, besides its
   roundings. So e is under 2^-17.5 after f32's two steps, and 2^-34.4 after f64's three. The last
   step takes x y as two words, so its residual (1 - x y^2) / 2 is good to 2 u e. It leaves 1.5 e^2,
   which is 0.0008 u in f32 and less in f64, and its one rounding adds half an ulp. The rare path
   scales by powers of two, and no result is subnormal.

   Budget: 0.501 ulp. */
#pragma once

#include "arith/dword.h"

INLINE real real_rsqrt(real x, mask *rare)
{
    *rare = outside(x, EMIN + 1, EMAX + 1);
    real y = from_bits(W(PICK(0x5f375a86, 0x5fe6eb50c7b537a9)) - (bits(abs(x)) >> 1));
    real minus_half_x = K(-0.5) * abs(x);
    UNROLL
    for (int i = 0; i < PICK(2, 3); i++)
        y = y * fma(minus_half_x * y, y, K(1.5));
    dword product = two_product(minus_half_x, y);
    return fma(y, fma(product.lo, y, fma(product.hi, y, K(0.5))), y);
}

/* Turning over the exponent's bits exchanges zero and infinity. */
INLINE real real_rsqrt_everyday(real x, mask *known)
{
    *known = is_not_positive_finite(x);
    return choose(ge(x, K(0.0)), from_bits(bits(x) ^ bits(INF)), QUIET_NAN);
}

RARE real real_rsqrt_rare(real x)
{
    mask ignored, known;
    real y = real_rsqrt(x * POW2(2 * DIGITS), &ignored) * POW2(DIGITS);
    real special = real_rsqrt_everyday(x, &known);
    return choose(known, special, y);
}
