/* Complex multiwords, and their exponential. */
#pragma once

#include "arith/multiword.h"

typedef struct {
    multiword re, im;
} mw_cplx;

/* z = w z. It is quickest with a short w. */
RARE void mw_cplx_times(mw_cplx *z, const mw_cplx *w)
{
    multiword re, im, term;
    mw_mul(&re, &w->re, &z->re);
    mw_mul(&term, &w->im, &z->im);
    mw_add(&re, &term, 1);
    mw_mul(&im, &w->re, &z->im);
    mw_mul(&term, &w->im, &z->re);
    mw_add(&im, &term, 0);
    mw_copy(&z->re, &re);
    mw_copy(&z->im, &im);
}

INLINE void mw_cplx_set(mw_cplx *z, int limbs, unsigned_scalar re, unsigned_scalar im, int shift)
{
    mw_set(&z->re, limbs, re, shift);
    mw_set(&z->im, limbs, im, shift);
}

INLINE void mw_cplx_copy(mw_cplx *z, const mw_cplx *from)
{
    mw_copy(&z->re, &from->re);
    mw_copy(&z->im, &from->im);
}

INLINE int mw_cplx_is_zero(const mw_cplx *z)
{
    return mw_first(&z->re) == z->re.limbs && mw_first(&z->im) == z->im.limbs;
}

INLINE void mw_cplx_add(mw_cplx *z, const mw_cplx *w, int subtract)
{
    mw_add(&z->re, &w->re, subtract);
    mw_add(&z->im, &w->im, subtract);
}

INLINE void mw_cplx_divide(mw_cplx *z, unsigned divisor)
{
    mw_divide(&z->re, divisor);
    mw_divide(&z->im, divisor);
}

/* How often mw_exp halves an argument with these parts, to bring it under 2^-8. */
INLINE int mw_halvings(unsigned_scalar re, unsigned_scalar im)
{
    int exponent = mw_exponent((re & ~SIGN_BIT) > (im & ~SIGN_BIT) ? re : im);
    return exponent > -8 ? exponent + 8 : 0;
}

/* The bits that mw_exp loses beyond one for each halving. */
#define MW_EXP_GUARD 16

/* z = e^(re + i im), for floats with re < 2, by Taylor's series and repeated squaring. That needs
   no reduction of the angle. */
RARE void mw_exp(mw_cplx *z, int limbs, unsigned_scalar re, unsigned_scalar im)
{
    const int halvings = mw_halvings(re, im);
    mw_cplx r, term;
    mw_cplx_set(&r, limbs, re, im, -halvings);
    mw_cplx_set(z, limbs, POW2_BITS(0), 0, 0);
    mw_cplx_copy(&term, &r);
    for (unsigned k = 2; !mw_cplx_is_zero(&term); k++) {
        mw_cplx_add(z, &term, 0);
        mw_cplx_times(&term, &r);
        mw_cplx_divide(&term, k);
    }
    for (int i = 0; i < halvings; i++)
        mw_cplx_times(z, z);
}
