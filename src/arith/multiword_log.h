/* The logarithm of a complex multiword 2^e m. With L a float estimate of log m, it is

       e log 2 + L + log(1 + d),    d = m e^-L - 1,

   where each term of the last series gives as many more bits as the estimate had. */
#pragma once

#include "arith/multiword_exp.h"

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

RARE void mw_log(mw_cplx *logarithm, const mw_cplx *m, int e, cplx_bits estimate)
{
    const int limbs = m->re.limbs;
    mw_cplx d, power, term;
    mw_exp(&d, limbs, estimate.re ^ SIGN_BIT, estimate.im ^ SIGN_BIT);
    mw_cplx_times(&d, m);
    mw_set(&term.re, limbs, POW2_BITS(0), 0);
    mw_add(&d.re, &term.re, 1);

    mw_cplx_set(logarithm, limbs, estimate.re, estimate.im, 0);
    mw_cplx_copy(&power, &d);
    for (unsigned k = 1; !mw_cplx_is_zero(&power); k++) {
        mw_cplx_copy(&term, &power);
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
