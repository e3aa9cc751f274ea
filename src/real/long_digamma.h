/* psi(-a) beside its zeros, in multiwords. With z = a + n the first of a, a + 1, ... from 32 up,

       psi(-a) = psi(1 + z) - (1 / (a + 1) + ... + 1 / (a + n)) + pi cot(pi a).

   The first term has Stirling's series. The others are kept as fractions, so the one division is
   left to double words.

   Error, which is absolute: the first term that the series leaves out is 2^-73 in f32 and 2^-120 in
   f64 at z = 32, and falls like z^-14 or z^-28. The sum's denominator loses up to 45 of the 128 or
   192 bits where n is large, and the logarithm 24 where it is 0. So the error is under 2^-(p + 8)
   of a result above 2^-41 in f32, where every input has been tried. In f64 that holds above 2^-59,
   and above 2^-100 from a = 128 on. Beside the first 128 zeros, the least result is 2^-54.4.
   Beyond, the least of all is expected to be near 2^-53, and it is assumed, and not proved, that
   none is under 2^-100. */
#pragma once

#include "arith/by_lane.h"
#include "arith/multiword_log.h"
#include "real/log_core.h"

#define DIGAMMA_LIMBS PICK(5, 7)

/* z is at least 2 to this power. */
#define DIGAMMA_OCTAVES 5

// sollya: chunks(pi^2 / 16, pick(6, 4))
TABLE pi_squared_chunks[] = {
#if F32
    0x1.3bd3ccp-1f, 0x1.37c8b8p-2f, 0x1.e5a4acp-1f, 0x1.c4d9b2p-1f, 0x1.011834p-1f, 0x1.8e10acp-1f,
#else
    0x1.3bd3cc9be45dep-1,
    0x1.692b71366cc04p-2,
    0x1.8358e10acd47cp-3,
    0x1.e0d0a22866822p-1,
#endif
};

/* The numerator and the denominator of B(2k) / (2k), for k from 1. */
TABLE bernoulli_ratios[] = {
    1, 12, -1,    120,  1,     252,   -1,      240,  1,     132, -691,       32760,
#if !F32
    1, 12, -3617, 8160, 43867, 14364, -174611, 6600, 77683, 276, -236364091, 65520, 657931, 12,
#endif
};

typedef struct {
    multiword top, bottom;
} mw_ratio;

INLINE void mw_power_of_two(multiword *x, int e) { mw_set(x, DIGAMMA_LIMBS, POW2_BITS(0), e); }

/* x = a x. */
RARE void mw_times(multiword *x, const multiword *a)
{
    multiword product;
    mw_mul(&product, a, x);
    mw_copy(x, &product);
}

/* x += top / bottom. */
RARE void mw_ratio_add(mw_ratio *x, const multiword *top, const multiword *bottom)
{
    multiword term;
    mw_mul(&term, top, &x->bottom);
    mw_times(&x->top, bottom);
    mw_add(&x->top, &term, 0);
    mw_times(&x->bottom, bottom);
}

/* x = 2^-e / m for 1 <= m < 2. With d = 1 - m/2, 2 / m is (1 + d) (1 + d^2) (1 + d^4) ... */
INLINE void mw_inverse(multiword *x, const multiword *m, int e)
{
    multiword d, term;
    mw_copy(&term, m);
    mw_divide(&term, 2);
    mw_power_of_two(&d, 0);
    mw_add(&d, &term, 1);
    for (mw_power_of_two(x, -1 - e); mw_first(&d) < d.limbs; mw_times(&d, &d)) {
        mw_mul(&term, &d, x);
        mw_add(x, &term, 0);
    }
}

/* psi(1 + z) - log z, for z = 2^e m. */
INLINE void mw_stirling(multiword *sum, const multiword *m, int e)
{
    multiword inverse, v, term, whole;
    mw_inverse(&inverse, m, e);
    mw_mul(&v, &inverse, &inverse);
    mw_set(sum, DIGAMMA_LIMBS, 0, 0);
    for (int i = COUNT(bernoulli_ratios) - 2; i >= 0; i -= 2) {
        mw_set(&term, DIGAMMA_LIMBS, PICK(lb_f32_bits_, lb_f64_bits_)(bernoulli_ratios[i]), 0);
        mw_set(&whole, 1, PICK(lb_f32_bits_, lb_f64_bits_)(bernoulli_ratios[i + 1]), 0);
        mw_divide(&term, whole.limb[0]);
        mw_add(sum, &term, 1);
        mw_times(sum, &v);
    }
    mw_divide(&inverse, 2);
    mw_add(sum, &inverse, 0);
}

/* pi cot(pi r) = cos(pi r) / (sin(pi r) / pi), by Taylor's series in -(pi r)^2. */
INLINE void mw_cotangent(mw_ratio *x, unsigned_scalar r)
{
    multiword square, term;
    mw_from_chunks(&square, DIGAMMA_LIMBS, pi_squared_chunks);
    mw_set(&term, DIGAMMA_LIMBS, r, 2);
    mw_times(&square, &term);
    mw_times(&square, &term);
    square.minus = 1;
    mw_power_of_two(&term, 0);
    mw_copy(&x->top, &term);
    mw_copy(&x->bottom, &term);
    for (unsigned k = 2; mw_first(&term) < term.limbs; k += 2) {
        mw_times(&term, &square);
        mw_divide(&term, k);
        mw_add(&x->top, &term, 0);
        mw_divide(&term, k + 1);
        mw_add(&x->bottom, &term, 0);
    }
    mw_set(&term, DIGAMMA_LIMBS, r, 0);
    mw_times(&x->bottom, &term);
}

/* Gives one lane's numerator and denominator. z = 2^e m, and `estimate` is near to log m. */
RARE void mw_digamma(leading_bits parts[2], int lane, unsigned_scalar a, unsigned_scalar r,
                     unsigned_scalar estimate)
{
    const int e = mw_exponent(a) > DIGAMMA_OCTAVES ? mw_exponent(a) - 1 : DIGAMMA_OCTAVES;
    mw_ratio sum;
    mw_cotangent(&sum, r);

    mw_cplx m, logarithm;
    multiword minus_step, term;
    mw_cplx_set(&m, DIGAMMA_LIMBS, a, 0, -e);
    mw_power_of_two(&minus_step, -e);
    minus_step.minus = 1;
    while (!m.re.limb[0]) {
        mw_add(&m.re, &minus_step, 1);
        mw_ratio_add(&sum, &minus_step, &m.re);
    }

    const cplx_bits near = {estimate, 0};
    mw_log(&logarithm, &m, e, near);
    mw_stirling(&term, &m.re, e);
    mw_add(&term, &logarithm.re, 0);
    mw_times(&term, &sum.bottom);
    mw_add(&sum.top, &term, 0);
    mw_leave(&parts[0], lane, &sum.top, 0);
    mw_leave(&parts[1], lane, &sum.bottom, 0);
}

/* In the lanes that want it, where a - r is whole and |r| <= 1/2. */
RARE real long_digamma(mask wanted, real a, real r)
{
    real significand = unpack(max(a, POW2(DIGAMMA_OCTAVES))).significand;
    by_lane chosen = lanes_where(wanted), sizes = lanes_of(a), fractions = lanes_of(r);
    by_lane estimates = lanes_of(rounded(log_core(bits(significand))));
    leading_bits parts[2] = {no_leading_bits(), no_leading_bits()};
    for (int i = 0; i < LANE_COUNT; i++)
        if (chosen.each[i])
            mw_digamma(parts, i, sizes.each[i], fractions.each[i], estimates.each[i]);
    scaled top = scaled_from(&parts[0]), bottom = scaled_from(&parts[1]);
    return scale(rounded(dw_div(top.value, bottom.value)), top.shift - bottom.shift);
}
