/* The cube root. With |x| = 2^(3q + s) m, s in {-1, 0, 1} and 1 <= m < 2, it is 2^q cbrt(a) for
   a = 2^s m. A polynomial gives z = 1 / cbrt(a), so that no step has to divide; then y = a z^2, and
   one Newton step with an exact residual corrects y.

   Error: z is within e = 2^-16.3 in f32, and 2^-31.6 after a Newton step of its own in f64. The
   last step leaves 8 e^2, under 0.03 ulp, and the final half. */
#pragma once

#include "arith/dword.h"
#include "arith/exponent.h"
#include "arith/polynomial.h"

// sollya: fit(x^(-1/3), 0, degrees(0, 5, 1), [1; 2])
TABLE cbrt_seed[] = {
#if F32
    /* relative error 2^-17.4 */
    0x1.c7f278p0f, -0x1.90e3ep0f, 0x1.3e63dep0f, -0x1.32157ep-1f, 0x1.3f98dp-3f, -0x1.16cc5ep-6f,
#else
    /* relative error 2^-17.4 */
    0x1.c7f365bd3504p0,    -0x1.90e741fca12c1p0, 0x1.3e68b9b43540ap0,
    -0x1.321c5eb432612p-1, 0x1.3fa269bb21f2ep-3, -0x1.16d6f13af21d2p-6,
#endif
};

/* 2^(-s/3) at s = -1, 0 and 1, as a quadratic. */
// sollya: [|1, (2^(-1/3) - 2^(1/3)) / 2, (2^(-1/3) + 2^(1/3)) / 2 - 1|]
TABLE cbrt_of_rest[] = {
#if F32
    0x1p0f,
    -0x1.dd68eap-3f,
    0x1.b74498p-6f,
#else
    0x1p0,
    -0x1.dd68e9bbaedb3p-3,
    0x1.b744985853524p-6,
#endif
};

/* For the positive normal number with these bits, or what normal_pattern gives. */
INLINE real cbrt_normal(word x)
{
    real e = to_real(shift_signed(x, FRACTION)) - WHOLE(EMAX), third = K(0.33333333333333333);
    real q = fma(e, third, ROUNDER), s = fma(q - ROUNDER, K(-3.0), e);
    word q_bits = bits(q) << FRACTION;
    real m = from_bits((x & FRACTION_BITS) | POW2_BITS(0)),
         a = from_bits(x - q_bits - (q_bits << 1));

    real z = polynomial(m, cbrt_seed) * polynomial(s, cbrt_of_rest);
#if !F32
    z = fma(z * third, fma(-(a * z), z * z, K(1.0)), z);
#endif
    real z2 = z * z, y = a * z2;
    dword y2 = two_product(y, y);
    y = fma(fma(-y2.lo, y, fma(-y2.hi, y, a)), z2 * third, y);
    return from_bits(bits(y) + q_bits);
}

INLINE real real_cbrt(real x, mask *rare)
{
    *rare = outside(abs(x), EMIN, EMAX + 1);
    return flip_sign(cbrt_normal(bits(abs(x))), x);
}

INLINE real real_cbrt_everyday(real x, mask *known)
{
    *known = is_not_positive_finite(abs(x));
    return canonical(x);
}

RARE real real_cbrt_rare(real x)
{
    real y = flip_sign(cbrt_normal(normal_pattern(abs(x))), x);
    return choose(both(is_finite(x), invert(is_zero(x))), y, canonical(x));
}
