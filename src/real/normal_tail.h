/* The tail of the normal distribution, for a >= 0:

       Phi(-a) = e^(-a^2 / 2) R(a / sqrt 2) / 2,

   with erfc.h's R. In f32, log R has cells of its own in a. In f64, the low word of a / sqrt 2
   counts through R' = 2 x R - 2 / sqrt pi.

   Error, relative to the tail: exp_core has 0.07 u. In f32 the sum over the table's cells is
   largest near a = 6.62, where the slope's roundings add 0.28 u to the exponent, the three
   roundings of r 0.048 u, and the fit 0.025 u. Taking away a^2 / 2 is exact from a = 1/2 on, and
   adds 0.125 u below, where the slope adds less. That is 0.43 u.

   In f64 R has erfc.h's 0.27 u, or 0.17 u from a = 0.43 on, and the square's low word adds 0.016 u.
   That is 0.36 u or 0.26 u. */
#pragma once

#include "real/erfc.h"

/* Up to the first, the low word of the tail is normal. From the second on, it rounds to zero. */
#define TAIL_NORMAL K(PICK(11.0, 36.0))
#define TAIL_SATURATED K(PICK(14.4, 39.0))

/* R's table reaches this far. */
#define TAIL_FAR K(PICK(14.4, 40.0))

// sollya: words(sqrt(1 / 2)) :. (2 / sqrt(pi))
TABLE normal_constants[] = {
#if F32
    0x1.6a09e6p-1f,
    0x1.9fcef4p-27f,
    0x1.20dd76p0f,
#else
    0x1.6a09e667f3bcdp-1,
    -0x1.bdd3413b26456p-55,
    0x1.20dd750429b6dp0,
#endif
};

/* e^(-b^2 / 2) R(a / sqrt 2), for 0 < a <= TAIL_FAR and a b that is a or zero. */
#if F32
// sollya f32: chords(normal_chord, 8)
TABLE normal_chords[] = {
    /* absolute error 2^-29.3 */
    0x1.39a578p0f,   -0x1.85c8p-1f,    -0x1.eeb75cp-2f, 0x1.65c004p-4f,   -0x1.11ef0ap-6f,
    0x1.7617a4p-9f,  -0x1.8f81c2p-12f, 0x1.9f9b92p-16f, 0x1.9526e4p-18f,  -0x1.7b8becp-19f,
    0x1.1a3e6cp1f,   -0x1.2a0b8p0f,    -0x1.6766c2p-2f, 0x1.a57802p-5f,   -0x1.1b3318p-7f,
    0x1.72047ep-10f, -0x1.b7c218p-13f, 0x1.abde1ap-16f, -0x1.87a69ap-22f, 0x1.1f4a3cp-21f,
    0x1.d69266p1f,   -0x1.9765p0f,     -0x1.ef031ap-3f, 0x1.b2134ap-6f,   -0x1.d11292p-9f,
    0x1.01d092p-11f, -0x1.17dae4p-14f, 0x1.1f7ad2p-17f, -0x1.11d818p-20f, 0x1.ca12b8p-24f,
    0x1.68bb58p2f,   -0x1.fbffp0f,     -0x1.576c9ep-3f, 0x1.b5c9bp-7f,    -0x1.62b094p-10f,
    0x1.34ae06p-13f, -0x1.1193f2p-16f, 0x1.e245f6p-20f, -0x1.a73cap-23f,  0x1.4978e8p-26f,
    0x1.127c86p3f,   -0x1.31adcp1f,    -0x1.d1572cp-4f, 0x1.9ca798p-8f,   -0x1.dc71p-12f,
    0x1.2e4ddep-15f, -0x1.8fe53p-19f,  0x1.0ca9fp-22f,  -0x1.77028ap-26f, 0x1.045a9p-29f,
    0x1.8fb666p3f,   -0x1.60e9p1f,     -0x1.43d74cp-4f, 0x1.94b0e8p-9f,   -0x1.4d2386p-13f,
    0x1.30ddaap-17f, -0x1.252174p-21f, 0x1.24043ep-25f, -0x1.51f192p-29f, 0x1.37cadcp-33f,
    0x0p0f,          0x1p-60f,         -0x1.988454p-1f, 0x1.741bc2p-3f,   -0x1.2ae8bap-5f,
    0x1.fb7046p-8f,  -0x1.e3617p-6f,   0x1.42cb8cp-3f,  -0x1.b7a76ep-2f,  0x1.de8102p-2f,
    0x1.dca328p-2f,  -0x1.5784p-2f,    -0x1.4d0768p-1f, 0x1.18bcc4p-3f,   -0x1.c5bac8p-6f,
    0x1.1c73eep-8f,  -0x1.0bd9b2p-11f, 0x1.d13734p-12f, 0x1.088a16p-9f,   -0x1.a0fe7ep-8f,
};

INLINE chord normal_chord(real a)
{
    return chord_to(a, normal_chords, 8, widening_cell(a, K(1.02), 8));
}

INLINE erfc_parts normal_reduce(real a, real b)
{
    dword square = two_product(K(0.5) * b, b);
    erfc_parts parts = exp_of_chord(normal_chord(a), K(1.0), square.hi);
    parts.r = parts.r - square.lo;
    return parts;
}
#else
INLINE erfc_parts normal_reduce(real a, real b)
{
    dword x = dw_times(DWORD(normal_constants), a), square = two_product(K(-0.5) * b, b);
    dword ratio = normalised(erfc_scaled(x.hi));
    ratio.lo = fma(x.lo, fma(x.hi + x.hi, ratio.hi, -splat(normal_constants[2])), ratio.lo);
    exp_reduced at = exp_reduce(square.hi);
    erfc_parts parts = {at.k, at.r + square.lo, ratio};
    return parts;
}
#endif

/* |x| up to a limit, and no smaller than where Phi stops changing. */
INLINE real tail_size(real x, real limit) { return clamp(abs(x), POW2(-DIGITS - 7), limit); }

/* The parts' product, with this k in place of theirs. */
INLINE dword tail_from(word k, erfc_parts parts)
{
    dword exponential = dw_exp(k, parts.r);
    return F32 ? exponential : dw_mul(exponential, parts.factor);
}

/* Phi(-a) e^((a^2 - b^2) / 2), for b <= TAIL_NORMAL. */
INLINE dword normal_tail(real a, real b)
{
    erfc_parts parts = normal_reduce(a, b);
    return tail_from(parts.k - 16, parts);
}

/* Phi(-|x|) for any x. A subnormal result is rounded twice. */
INLINE real normal_tail_anywhere(real x)
{
    real a = tail_size(x, TAIL_SATURATED);
    erfc_parts parts = normal_reduce(a, a);
    return scale(rounded(tail_from(parts.k & 15, parts)), exp_octave(parts.k - 16));
}
