/* w log z for any finite w, with its imaginary part modulo 2 pi. The logarithm needs as many digits
   as w has before the point, and p more, so it is taken in multiwords. With z = 2^e m, and L a
   float estimate of log m,

       log z = e log 2 + L + log(1 + d),    d = m e^-L - 1,

   where each term of the last series gives another p - 3 bits. Each part of the result is good to
   2^-(p + 8). */
#pragma once

#include "arith/by_lane.h"
#include "arith/multiword_exp.h"
#include "complex/whole_power.h"
#include "real/reduce_angle.h"

// sollya: chunks(log(2), pick(10, 22))
TABLE log_two_chunks[] = {
#if F32
    0x1.62e42ep-1f, 0x1.efa39ep-1f, 0x1.e6af24p-2f, 0x1.c7673p-1f,  0x1.f97bp-7f,
    0x1.5e81e6p-1f, 0x1.0c99c8p-2f, 0x1.316c5ap-1f, 0x1.141a2ep-1f, 0x1.6e2ea8p-2f,
#else
    0x1.62e42fefa39efp-1, 0x1.abc9e3b39803cp-3, 0x1.97b57a079a193p-1, 0x1.ca62d8b628344p-3,
    0x1.d6e2eabe8af9ep-2, 0x1.c3b1036f5d64cp-2, 0x1.56554bed2be8p-4,  0x1.b10ed2eae35c1p-1,
    0x1.c10a213ab9d94p-3, 0x1.1169b8253e96cp-3, 0x1.42c4495d18a34p-3, 0x1.97b42262f870ep-2,
    0x1.d73d53787626cp-1, 0x1.80ec95be83b1dp-1, 0x1.2bfba5b96743dp-1, 0x1.19d6548caf5dfp-1,
    0x1.4d7a70606490cp-1, 0x1.57e861cbc838ep-1, 0x1.16d16cbe2879fp-1, 0x1.d5c607f4ca11fp-1,
    0x1.6b7f720c21a61p-1, 0x1.e23f95468bb95p-1,
#endif
};

typedef struct {
    unsigned_scalar re, im;
} cplx_bits;

RARE void mw_log(mw_cplx *logarithm, int limbs, cplx_bits z, int e, cplx_bits estimate)
{
    mw_cplx d, power, term;
    mw_exp(&d, limbs, estimate.re ^ SIGN_BIT, estimate.im ^ SIGN_BIT);
    mw_cplx_set(&term, limbs, z.re, z.im, -e);
    mw_cplx_times(&d, &term);
    mw_set(&term.re, limbs, POW2_BITS(0), 0);
    mw_add(&d.re, &term.re, 1);

    mw_cplx_set(logarithm, limbs, estimate.re, estimate.im, 0);
    power = d;
    for (unsigned k = 1; !mw_cplx_is_zero(&power); k++) {
        term = power;
        mw_cplx_divide(&term, k);
        mw_cplx_add(logarithm, &term, k % 2 == 0);
        mw_cplx_times(&power, &d);
    }

    mw_from_chunks(&d.re, limbs, log_two_chunks);
    mw_set(&d.im, limbs, 0, 0);
    d.im.limb[0] = (unsigned)(e < 0 ? -e : e);
    mw_mul(&term.re, &d.im, &d.re);
    mw_add(&logarithm->re, &term.re, e < 0);
}

/* Gives one lane's real part, and its imaginary part in quarter turns, modulo 4. w is brought under
   1 for the product. The guard bits cover the exponential's halvings, and e times an error. */
RARE void mw_exponent_of(leading_bits parts[2], int lane, cplx_bits z, int e, cplx_bits estimate,
                         cplx_bits w)
{
    const int shift = mw_halvings(w.re, w.im) > 8 ? mw_halvings(w.re, w.im) - 8 : 0;
    const int limbs = limbs_for(shift + DIGITS + 8 + 12 + MW_EXP_GUARD);
    mw_cplx product, factor;
    mw_log(&product, limbs, z, e, estimate);
    mw_cplx_set(&factor, limbs, w.re, w.im, -shift);
    mw_cplx_times(&product, &factor);
    mw_leave(&parts[0], lane, &product.re, shift);

    mw_from_chunks(&factor.re, limbs, two_over_pi_chunks);
    mw_mul(&factor.im, &product.im, &factor.re);
    mw_raise(&factor.im, shift);
    factor.im.limb[0] &= 3;
    mw_leave(&parts[1], lane, &factor.im, 0);
}

INLINE dword unscaled(scaled x)
{
    return make_dword(scale(x.value.hi, x.shift), scale(x.value.lo, x.shift));
}

/* In the lanes that want it, where z is 2^e times a number near 1 in size, whose logarithm is about
   `estimate`. */
INLINE dw_cplx long_exponent(mask wanted, cplx z, real e, cplx estimate, cplx w)
{
    by_lane chosen = lanes_where(wanted), octaves = lanes_of(e + ROUNDER);
    by_lane re[3] = {lanes_of(z.re), lanes_of(estimate.re), lanes_of(w.re)};
    by_lane im[3] = {lanes_of(z.im), lanes_of(estimate.im), lanes_of(w.im)};
    leading_bits parts[2] = {no_leading_bits(), no_leading_bits()};
    for (int i = 0; i < LANE_COUNT; i++) {
        cplx_bits base = {re[0].each[i], im[0].each[i]}, near = {re[1].each[i], im[1].each[i]},
                  exponent = {re[2].each[i], im[2].each[i]};
        if (chosen.each[i])
            mw_exponent_of(parts, i, base, (short)octaves.each[i], near, exponent);
    }
    dword turn = dw_mul(unscaled(scaled_from(&parts[1])), DWORD(half_pi));
    dw_cplx exponent = {unscaled(scaled_from(&parts[0])), normalised(turn)};
    return exponent;
}
