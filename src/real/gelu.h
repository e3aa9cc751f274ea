/* x Phi(x), where Phi is the normal distribution. With a = |x| it is

       max(x, 0) - a Phi(-a),    Phi(-a) = e^(-a^2 / 2) R(a / sqrt 2) / 2,

   with erfc.h's R. So the negative tail has no difference in it, and on the other side the second
   term is at most half of the first. In f32, log R has cells of its own in a. In f64, the low word
   of a / sqrt 2 counts through R' = 2 x R - 2 / sqrt pi.

   Error: what follows is relative to a Phi(-a), which is never above the result in size. The
   product with a and the difference are exact in their high words, and the low term has two
   roundings of 0.023 u.

   In f32, over the table's cells the sum is largest near x = -6.73. The slope's roundings add
   0.26 u to the exponent there, and taking away a^2 / 2 adds 0.25 u. The two roundings of r add
   0.032 u, the fit 0.026 u, and exp_core 0.07 u. With the low term and the final half, that is
   1.19 ulp, which is more than the promise. So the f32 budget rests on the exhaustive run alone, in
   which those errors never all meet.

   In f64, the excess times the factor's low word is dropped. Where R has erfc.h's 0.27 u, that low
   word is under 2.5 u, and where R has 0.17 u it is under 3.7 u. So the two come to 0.33 u at most.
   The square's low word adds 0.016 u, exp_core 0.07 u and the low term 0.046 u: 0.462 ulp, and the
   final half. In the tail the same sum is 0.39, and a subnormal result is rounded again:
   0.89 / 2 + 0.5. A tiny x gives x / 2, rounded once.

   Budget: 0.97 ulp. */
#pragma once

#include "real/erfc.h"
#include "real/ramp.h"

/* Up to the first, the low word of the result is normal. From the second on, it rounds to zero. */
#define GELU_NORMAL K(PICK(11.5, 36.0))
#define GELU_SATURATED K(PICK(14.4, 39.0))

/* 2 a Phi(-a), given a and also its size for the sake of Phi, which is not tiny. */
#if F32
// sollya f32: chords(gelu_chord, 8)
TABLE gelu_chords[] = {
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

INLINE erfc_parts gelu_reduce(real a, real size)
{
    chord line = chord_to(size, gelu_chords, 8, widening_cell(size, K(1.02), 8));
    erfc_parts parts = exp_of_chord(line, K(0.5) * size, size);
    parts.factor = widen(a);
    return parts;
}
#else
// sollya f64: words(sqrt(1 / 2)) :. (2 / sqrt(pi))
TABLE gelu_constants[] = {
    0x1.6a09e667f3bcdp-1,
    -0x1.bdd3413b26456p-55,
    0x1.20dd750429b6dp0,
};

INLINE erfc_parts gelu_reduce(real a, real size)
{
    dword x = dw_times(DWORD(gelu_constants), size), square = two_product(K(-0.5) * size, size);
    dword ratio = normalised(erfc_scaled(x.hi));
    ratio.lo = fma(x.lo, fma(x.hi + x.hi, ratio.hi, -splat(gelu_constants[2])), ratio.lo);
    exp_reduced at = exp_reduce(square.hi);
    erfc_parts parts = {at.k, at.r + square.lo, dw_times(ratio, a)};
    return parts;
}
#endif

INLINE real real_gelu(real x, mask *rare)
{
    *rare = beyond(x, GELU_NORMAL);
    real a = abs(x);
    erfc_parts parts = gelu_reduce(a, clamp(a, POW2(-DIGITS - 7), GELU_NORMAL));
    exp_entry s = exp_lookup(parts.k - 16);
    real low =
        fma(exp_excess(s, parts.r, floored_square(parts.r)), parts.factor.hi, parts.factor.lo);
    dword head = fast_two_fma(-s.power, parts.factor.hi, max(x, K(0.0)));
    return with_sign(head.hi + fma(-s.power, low, head.lo), x);
}

INLINE real real_gelu_everyday(real x, mask *known)
{
    return ramp(x, GELU_NORMAL, GELU_SATURATED, known);
}

RARE real real_gelu_rare(real x)
{
    real a = clamp(abs(x), GELU_NORMAL, GELU_SATURATED);
    erfc_parts parts = gelu_reduce(a, a);
    return ramp_tail(x, parts.factor, parts.k - 16, parts.r);
}
