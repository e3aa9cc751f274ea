/* The exponential, for every function that needs one. With x = k log(2)/16 + r and |r| <=
   log(2)/32,

       e^x = S (1 + excess),    excess = tail + r + r^2 P(r),

   where S is 2^(k/16) rounded, from a table of one octave, and tail is what that rounding lost,
   relative to S. So S and S excess are e^x as a double word.

   Error, relative to e^x: r, r + tail and the excess are under 2^-5, so their roundings add 0.016 u
   each. Dropping tail r adds up to 0.018 u, and the fit and the roundings of r^2 P(r) under 0.003
   u. That is under 0.07 u in all. */
#pragma once

#include "arith/dword.h"
#include "arith/exponent.h"
#include "arith/polynomial.h"
#include "arith/tiny.h"

/* Each row holds S, stored so that adding k, shifted up to the exponent field, gives 2^(k/16); and
   then its tail. */
// sollya: rows(exp_row)
TABLE exp_rows[] = {
#if F32
    0x1p0f,           0x0p0f,          0x1.fb5586p-1f,   0x1.8d96d4p-25f, 0x1.f72b84p-1f,
    -0x1.9c0c22p-27f, 0x1.f387a6p-1f,  0x1.964904p-25f,  0x1.f06fep-1f,   0x1.125002p-25f,
    0x1.edea64p-1f,   0x1.370be4p-25f, 0x1.ebfdaep-1f,   -0x1.0a355p-25f, 0x1.eab07ep-1f,
    -0x1.00d8acp-27f, 0x1.ea09e6p-1f,  0x1.26055cp-26f,  0x1.ea1148p-1f,  -0x1.05cb44p-25f,
    0x1.eace54p-1f,   0x1.67a1cap-28f, 0x1.ec4918p-1f,   0x1.a3b5e4p-28f, 0x1.ee89fap-1f,
    -0x1.f9c304p-27f, 0x1.f199bep-1f,  -0x1.6961b4p-28f, 0x1.f5818ep-1f,  -0x1.a5217cp-28f,
    0x1.fa4afap-1f,   0x1.61428ep-28f,
#else
    0x1p0,
    0x0p0,
    0x1.fb5586cf9890fp-1,
    0x1.79aa65d837b6dp-54,
    0x1.f72b83c7d517bp-1,
    -0x1.01b15eaa59348p-55,
    0x1.f387a6e756238p-1,
    0x1.68efde3a8a894p-54,
    0x1.f06fe0a31b715p-1,
    0x1.34d754db0abb6p-55,
    0x1.edea64c123422p-1,
    0x1.59f48a72a4c6dp-55,
    0x1.ebfdad5362a27p-1,
    0x1.690cebb7aafbp-56,
    0x1.eab07dd485429p-1,
    0x1.063e1e21c5409p-54,
    0x1.ea09e667f3bcdp-1,
    -0x1.3b3efbf5e2228p-54,
    0x1.ea11473eb0187p-1,
    -0x1.b32dcb94da51dp-56,
    0x1.eace5422aa0dbp-1,
    0x1.db72fc1f0eab4p-55,
    0x1.ec49182a3f09p-1,
    0x1.1affc2b91ce27p-56,
    0x1.ee89f995ad3adp-1,
    0x1.c1a7792cb3387p-55,
    0x1.f199bdd85529cp-1,
    0x1.36eae30af0cb3p-56,
    0x1.f5818dcfba487p-1,
    0x1.4a385a63d07a7p-56,
    0x1.fa4afa2a490dap-1,
    -0x1.ff7128fd391fp-55,
#endif
};

/* log(2)/16 as two words, and its inverse. */
// sollya: words(log(2) / 16) :. (16 / log(2))
TABLE exp_step[] = {
#if F32
    0x1.62e43p-5f,
    -0x1.05c61p-33f,
    0x1.715476p4f,
#else
    0x1.62e42fefa39efp-5,
    0x1.abc9e3b39803fp-60,
    0x1.71547652b82fep4,
#endif
};

// sollya: fit(expm1(x), x, degrees(2, pick(4, 7), 1), [-0.0218; 0.02181])
TABLE exp_poly[] = {
#if F32
    /* relative error 2^-31.5 */
    0x1p-1f,
    0x1.55570ep-3f,
    0x1.55566cp-5f,
#else
    /* relative error 2^-59.6 */
    0x1.0000000000003p-1, 0x1.5555555555552p-3,  0x1.555555549ee48p-5,
    0x1.111111112a65p-7,  0x1.6c182b2a33c6fp-10, 0x1.a01abb5977011p-13,
#endif
};

/* Up to EXP_NORMAL, S and 1/S are normal. From EXP_SATURATED on, even e^|x| / 2 overflows, and
   e^-|x| rounds to zero. */
#define EXP_NORMAL K(PICK(87.0, 708.0))
#define EXP_SATURATED K(PICK(105.0, 746.0))

typedef struct {
    word k;        /* in the low bits, with ROUNDER's above */
    real r;        /* rounded */
    dword exact_r; /* for those who subtract 1 */
    real square;   /* r^2, flushed */
} exp_reduced;

/* From x less the high word's multiple, and the two factors of the low word's. */
INLINE exp_reduced exp_reduced_from(real shifted, real head, real k, real low)
{
    real r = fma(k, low, head);
    exp_reduced at = {bits(shifted), r, make_dword(head, k * low), flushed_square(r, 2)};
    return at;
}

INLINE exp_reduced exp_reduce(real x)
{
    real shifted = fma(x, splat(exp_step[2]), ROUNDER), minus_k = ROUNDER - shifted;
    return exp_reduced_from(shifted, fma(minus_k, splat(exp_step[0]), x), minus_k,
                            splat(exp_step[1]));
}

/* The same with x = k log 2 + r, for those who use no table. `bias` is added to the word k. */
INLINE exp_reduced exp_reduce_octaves(real x, int bias, real *k)
{
    real rounder = ROUNDER + WHOLE(bias), shifted = fma(x, splat(exp_step[2]) * POW2(-4), rounder);
    *k = shifted - rounder;
    return exp_reduced_from(shifted, fma(*k, splat(exp_step[0]) * K(-16.0), x), *k,
                            splat(exp_step[1]) * K(-16.0));
}

/* The reduction of -x, from that of x. */
INLINE exp_reduced exp_mirror(exp_reduced at)
{
    exp_reduced mirror = {-at.k, -at.r, dw_negate(at.exact_r), at.square};
    return mirror;
}

typedef struct {
    real power, tail; /* S, which must be normal, and its tail */
} exp_entry;

INLINE exp_entry exp_lookup(word k)
{
    real row[2];
    lookup_row(exp_rows, 2, k, 2, row);
    exp_entry s = {from_bits(bits(row[0]) + (k << (FRACTION - 4))), row[1]};
    return s;
}

/* r^2 P(r) + rest. */
INLINE real exp_curve(real r, real r2, real rest)
{
    return fma(r2, split_polynomial(r, r2, exp_poly), rest);
}

INLINE real exp_excess(exp_entry s, real r, real r2) { return exp_curve(r, r2, r + s.tail); }

/* The excess less the exact high word of r, with nothing dropped. */
INLINE real exp_fine_excess(exp_entry s, exp_reduced at)
{
    return exp_curve(at.r, at.square, fma(s.tail, at.r, s.tail) + at.exact_r.lo);
}

/* 2^(k/16) e^r as a double word, and rounded, where S is normal. */
INLINE dword exp_core(word k, real r)
{
    exp_entry s = exp_lookup(k);
    return make_dword(s.power, s.power * exp_excess(s, r, flushed_square(r, 2)));
}

INLINE real exp_rounded(word k, real r)
{
    exp_entry s = exp_lookup(k);
    return fma(s.power, exp_excess(s, r, floored_square(r)), s.power);
}

/* The same as a normalised double word. */
INLINE dword dw_exp(word k, real r)
{
    exp_entry s = exp_lookup(k);
    return fast_two_fma(s.power, exp_excess(s, r, floored_square(r)), s.power);
}

/* factor 2^(k/16) e^r, rounded, for a normalised factor. */
INLINE real times_exp(word k, real r, dword factor)
{
    exp_entry s = exp_lookup(k);
    real excess = exp_excess(s, r, floored_square(r));
    return fma(s.power, factor.hi, s.power * fma(excess, factor.hi, factor.lo));
}

/* For any k, 2^(k/16) is 2^exp_octave(k) times the power for k & 15. */
INLINE real exp_octave(word k) { return to_real(shift_signed(k - bits(ROUNDER), 4)); }

/* 2^(k/16) e^r over the whole range, or NaN if r is. A subnormal result is rounded twice, which
   makes its error up to 0.79 ulp. */
INLINE real exp_scaled(word k, real r)
{
    return choose(is_nan(r), QUIET_NAN, scale(exp_rounded(k & 15, r), exp_octave(k)));
}

/* x within +-limit; a NaN stays one. */
INLINE real saturated(real x, real limit) { return max(-limit, min(limit, x)); }

/* What an exponential tends to at the infinity on x's side, if `least` is its limit on the left. */
INLINE real exp_limit(real x, real least) { return canonical(max(least, x * INF)); }
INLINE real zero_or_infinity(real x) { return canonical_size(max(K(0.0), x * INF)); }

/* e^x 2^e over the whole range, for e = 0 or -1. */
INLINE real exp_anywhere(real x, int e)
{
    exp_reduced at = exp_reduce(saturated(x, EXP_SATURATED));
    return exp_scaled(at.k + W(16 * e), at.r);
}

/* e^x - 1 = (S - 1) + S r + S fine_excess, given S - 1 as a double word. S r is taken exactly, as
   it can cancel half of S - 1. What is left is under 1/80 of the result and has about four
   roundings: under 0.08 ulp with the fit. */
INLINE dword expm1_core(exp_entry s, exp_reduced at, dword power_less_one)
{
    dword head = fast_two_fma(s.power, at.exact_r.hi, power_less_one.hi);
    return make_dword(head.hi, fma(s.power, exp_fine_excess(s, at), head.lo + power_less_one.lo));
}

/* e^x - 1, for |x| <= EXP_NORMAL. */
INLINE dword dw_expm1(real x)
{
    exp_reduced at = exp_reduce(x);
    exp_entry s = exp_lookup(at.k);
    return expm1_core(s, at, two_sum(s.power, K(-1.0)));
}
