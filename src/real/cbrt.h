/* The cube root. If z is near 1 / cbrt(x) and e = 1 - x z^3, then

       1 / cbrt(x) = z (1 - e)^(-1/3),    cbrt(x) = x z^2 (1 - e)^(-2/3).

   The second gives the result, from a z that has half of the digits, so that z^2 is exact. In f32
   that is the seed, and in f64 the first improves it. No step divides, and none comes near to
   underflow or overflow.

   Error in f32: y = x z^2 is exact as a double word, and |e| <= 0.104, so the correction y e P(e)
   is under 1/14 of the result. The two roundings of e are u/16 each, and count 2 / (3 (1 - e))
   times: 0.094 u. Four errors are each at most u of the correction, or 0.072 u of the result: y's
   low word, which is not corrected, and the roundings of y e, of P and of their product. The fit
   adds 0.024 u. That is 0.406 ulp, and the final half.

   In f64, |e| <= 2^-20, so those roundings do not show, and the fit leaves 0.001 u. The rare path
   scales by powers of two, and no result is subnormal.

   Budget: 0.91 ulp in f32, 0.502 ulp in f64. */
#pragma once

#include "arith/dword.h"
#include "arith/exponent.h"
#include "arith/polynomial.h"

// sollya: fit((1 - x)^(-2/3), 1, degrees(1, pick(6, 2), 1), pick(0.104, 2^-20) * [-1; 1.001])
TABLE cbrt_poly[] = {
#if F32
    /* relative error 2^-29.4 */
    0x1.555558p-1f, 0x1.1c71ccp-1f, 0x1.f9a17p-2f, 0x1.cf78f8p-2f, 0x1.b89eb8p-2f, 0x1.a18f12p-2f,
#else
    /* relative error 2^-63.0 */
    0x1.5555555556132p-1,
    0x1.1c71c720ff84ep-1,
#endif
};

/* The seed takes a float's exponent and its next 11 bits. */
#define CBRT_DROPPED (FRACTION - 11)

/* 1 / cbrt(x) within 3.5%, since dividing the bits by -3 divides the logarithm. The bits are read
   as a whole number beside ROUNDER, whose third is whole too. */
INLINE real cbrt_seed(real x)
{
    real top = from_bits((bits(x) >> CBRT_DROPPED) | bits(ROUNDER));
    const int bias = (4 * EMAX * 2048 - 410) / 3;
    real offset = ROUNDER + POW2(FRACTION - 1) + WHOLE(bias);
    return from_bits(bits(fma(top, K(-0.33333333333333333), offset)) << CBRT_DROPPED);
}

#if F32
INLINE real cbrt_half_digits(real x) { return cbrt_seed(x); }
#else
// sollya f64: fit((1 - x)^(-1/3), 1, degrees(1, 4, 1), [-0.104; 0.1041])
TABLE cbrt_inverse_poly[] = {
    /* relative error 2^-23.2 */
    0x1.555424b73dc17p-2,
    0x1.c718ba074bb41p-3,
    0x1.65726b9bda343p-3,
    0x1.2ac39498a6a31p-3,
};

INLINE real cbrt_half_digits(real x)
{
    real z = cbrt_seed(x), e = fma(-(x * z), z * z, K(1.0));
    return from_bits(bits(fma(z * e, polynomial(e, cbrt_inverse_poly), z)) & ~(BIT(27) - 1));
}
#endif

/* For a positive normal x. */
INLINE real cbrt_normal(real x)
{
    real z = cbrt_half_digits(x);
    dword y = two_product(x, z * z);
    real e = fma(-y.lo, z, fma(-y.hi, z, K(1.0)));
    return y.hi + fma(y.hi * e, polynomial(e, cbrt_poly), y.lo);
}

INLINE real real_cbrt(real x, mask *rare)
{
    *rare = is_not_positive_normal(abs(x));
    return flip_sign(cbrt_normal(abs(x)), x);
}

INLINE real real_cbrt_everyday(real x, mask *known)
{
    *known = is_not_positive_finite(abs(x));
    return canonical(x);
}

RARE real real_cbrt_rare(real x)
{
    real lifted = from_bits(normal_pattern(abs(x)) + 3 * DIGITS * BIT(FRACTION));
    real y = cbrt_normal(lifted) * with_sign(POW2(-DIGITS), x);
    return choose(both(is_finite(x), invert(is_zero(x))), y, canonical(x));
}
