/* Fixed-point numbers of many words, for the few arguments that double words cannot settle. They
   are worked one lane at a time, in integers alone, so their bits are the same everywhere.

   Each operation truncates, by up to two units of the last limb for each limb. The whole part wraps
   around at 2^32. Limbs that are zero cost little, so a product with a float is short. */
#pragma once

#include "arith/scaled.h"

/* Enough for the largest exponent, and five times the precision beyond it. */
#define MOST_LIMBS PICK(12, 44)

/* Its size is the sum of limb[i] 2^(-32 i), for i < limbs. */
typedef struct {
    unsigned limb[MOST_LIMBS];
    int limbs, minus;
} multiword;

typedef struct {
    multiword re, im;
} mw_cplx;

/* How many limbs hold this many bits after the point. */
INLINE int limbs_for(int places)
{
    return places < 32 * (MOST_LIMBS - 2) ? places / 32 + 2 : MOST_LIMBS;
}

/* The float with these bits is under 2^mw_exponent. */
INLINE int mw_exponent(unsigned_scalar pattern)
{
    return (int)((pattern & ~SIGN_BIT) >> FRACTION) + EMIN;
}

/* x = the finite float with these bits, times 2^shift. */
RARE void mw_set(multiword *x, int limbs, unsigned_scalar pattern, int shift)
{
    int normal = mw_exponent(pattern) > EMIN, at = mw_exponent(pattern) - normal - FRACTION + shift;
    lb_u64_ significand = (pattern & FRACTION_BITS) | (normal ? BIT(FRACTION) : 0);
    x->limbs = limbs;
    x->minus = (pattern & SIGN_BIT) != 0;
    for (int i = 0; i < limbs; i++, at += 32)
        x->limb[i] = at >= 32 || at <= -64
                         ? 0
                         : (unsigned)(at >= 0 ? significand << at : significand >> -at);
}

/* The first limb that is not zero, or the number of limbs. */
INLINE int mw_first(const multiword *x)
{
    int i = 0;
    while (i < x->limbs && !x->limb[i])
        i++;
    return i;
}

/* x += y, or x -= y. A difference is taken in two's complement, and negated if it borrows. */
RARE void mw_add(multiword *x, const multiword *y, int subtract)
{
    unsigned flip = x->minus == (y->minus ^ subtract) ? 0 : ~0U;
    lb_u64_ sum = flip & 1;
    for (int i = x->limbs - 1; i >= 0; i--, sum >>= 32) {
        sum += (lb_u64_)x->limb[i] + (y->limb[i] ^ flip);
        x->limb[i] = (unsigned)sum;
    }
    if (!flip || sum)
        return;
    x->minus = !x->minus;
    sum = 1;
    for (int i = x->limbs - 1; i >= 0; i--, sum >>= 32) {
        sum += ~x->limb[i];
        x->limb[i] = (unsigned)sum;
    }
}

/* x = a b, where x is neither of them. */
RARE void mw_mul(multiword *x, const multiword *a, const multiword *b)
{
    const int limbs = a->limbs, first = mw_first(b);
    x->limbs = limbs;
    x->minus = a->minus ^ b->minus;
    for (int i = 0; i < limbs; i++)
        x->limb[i] = 0;
    for (int i = first ? limbs - first : limbs - 1; i >= 0; i--) {
        lb_u64_ factor = a->limb[i];
        if (!factor)
            continue;
        lb_u64_ sum = i ? factor * b->limb[limbs - i] >> 32 : 0;
        for (int k = limbs - 1; k >= i + first; k--, sum >>= 32) {
            sum += factor * b->limb[k - i] + x->limb[k];
            x->limb[k] = (unsigned)sum;
        }
        if (i + first > 0)
            x->limb[i + first - 1] = (unsigned)sum;
    }
}

RARE void mw_divide(multiword *x, unsigned divisor)
{
    lb_u64_ rest = 0;
    for (int i = mw_first(x); i < x->limbs; i++) {
        rest = rest << 32 | x->limb[i];
        x->limb[i] = (unsigned)(rest / divisor);
        rest %= divisor;
    }
}

/* The 32 bits of x that end at 2^-place, for any place. */
INLINE unsigned mw_window(const multiword *x, int place)
{
    int i = place >> 5;
    lb_u64_ upper = i >= 0 && i < x->limbs ? x->limb[i] : 0;
    lb_u64_ lower = i >= -1 && i + 1 < x->limbs ? x->limb[i + 1] : 0;
    return (unsigned)((upper << 32 | lower) >> (32 - (place & 31)));
}

/* x 2^shift, for shift >= 0. */
INLINE void mw_raise(multiword *x, int shift)
{
    for (int i = 0; i < x->limbs; i++)
        x->limb[i] = mw_window(x, 32 * i + shift);
}

/* x = the sum of chunk[i] 2^(-p i), from a table that is long enough. */
RARE void mw_from_chunks(multiword *x, int limbs, LB_TABLE_SPACE const scalar *chunk)
{
    multiword term;
    mw_set(x, limbs, 0, 0);
    for (int i = 0; DIGITS * i < 32 * (limbs - 1); i++) {
        mw_set(&term, limbs, PICK(lb_f32_bits_, lb_f64_bits_)(chunk[i]), -DIGITS * i);
        mw_add(x, &term, 0);
    }
}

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
    z->re = re;
    z->im = im;
}

INLINE void mw_cplx_set(mw_cplx *z, int limbs, unsigned_scalar re, unsigned_scalar im, int shift)
{
    mw_set(&z->re, limbs, re, shift);
    mw_set(&z->im, limbs, im, shift);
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
    term = r;
    for (unsigned k = 2; !mw_cplx_is_zero(&term); k++) {
        mw_cplx_add(z, &term, 0);
        mw_cplx_times(&term, &r);
        mw_cplx_divide(&term, k);
    }
    for (int i = 0; i < halvings; i++)
        mw_cplx_times(z, z);
}

/* Between lanes and multiwords. */

#define LANE_COUNT ((int)(sizeof(word) / sizeof(unsigned_scalar)))

typedef union {
    word together;
    unsigned_scalar each[LANE_COUNT];
} by_lane;

INLINE by_lane lanes_of(real x)
{
    by_lane apart = {bits(x)};
    return apart;
}

/* Zero in the lanes where m does not hold. */
INLINE by_lane lanes_where(mask m) { return lanes_of(choose(m, K(1.0), K(0.0))); }

/* The leading bits of a multiword in each lane: two floats from 1 up to 2 in size, of which the
   second's fraction follows the first's, and the exponent. */
typedef struct {
    by_lane first_bits, next_bits, octaves;
} leading_bits;

INLINE leading_bits no_leading_bits(void)
{
    leading_bits none = {lanes_of(K(1.0)), lanes_of(K(1.0)), lanes_of(K(0.0))};
    return none;
}

/* x is from 2^-place up to twice that. For zero, the place is past the last limb. */
INLINE int mw_leading_place(const multiword *x)
{
    int place = 32 * mw_first(x) - 31;
    while (place < 32 * x->limbs && !mw_window(x, place))
        place++;
    return place;
}

/* The float whose fraction is the bits of x after 2^-place. */
INLINE unsigned_scalar mw_fraction(const multiword *x, int place)
{
    lb_u64_ window = (lb_u64_)mw_window(x, place + 32) << 32 | mw_window(x, place + 64);
    return (x->minus ? SIGN_BIT : 0) | POW2_BITS(0) | (unsigned_scalar)(window >> (64 - FRACTION));
}

/* Puts x 2^shift in a lane. Zero gets the shift that stands for it. */
RARE void mw_leave(leading_bits *to, int lane, const multiword *x, int shift)
{
    int place = mw_leading_place(x), exponent = place < 32 * x->limbs ? shift - place : -8 * EMAX;
    to->first_bits.each[lane] = mw_fraction(x, place);
    to->next_bits.each[lane] = mw_fraction(x, place + FRACTION);
    to->octaves.each[lane] = (unsigned_scalar)(signed_scalar)exponent;
}

INLINE scaled scaled_from(const leading_bits *x)
{
    real next = from_bits(x->next_bits.together);
    real lo = (next - with_sign(K(1.0), next)) * POW2(-FRACTION);
    return make_scaled(fast_two_sum(from_bits(x->first_bits.together), lo),
                       to_real(x->octaves.together));
}
