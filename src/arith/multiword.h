/* Fixed-point numbers of many words, for the few arguments that double words cannot settle. They
   are worked one lane at a time, in integers alone, so their bits are the same everywhere.

   Each operation truncates, by up to two units of the last limb for each limb. The whole part wraps
   around at 2^32. Limbs that are zero cost little, so a product with a float is short.

   On a GPU, the registers that these take are lost to the whole kernel. So loops are rolled. */
#pragma once

#include "lanes/lanes.h"

/* Enough for the largest exponent, and five times the precision beyond it. */
#define MOST_LIMBS PICK(12, 44)

/* Its size is the sum of limb[i] 2^(-32 i), for i < limbs. */
typedef struct {
    unsigned limb[MOST_LIMBS];
    int limbs, minus;
} multiword;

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
    ROLLED
    for (int i = 0; i < limbs; i++, at += 32)
        x->limb[i] = at >= 32 || at <= -64
                         ? 0
                         : (unsigned)(at >= 0 ? significand << at : significand >> -at);
}

/* An assignment would move every limb, and on a GPU all at once. */
RARE void mw_copy(multiword *x, const multiword *from)
{
    x->limbs = from->limbs;
    x->minus = from->minus;
    ROLLED
    for (int i = 0; i < x->limbs; i++)
        x->limb[i] = from->limb[i];
}

/* The first limb that is not zero, or the number of limbs. */
INLINE int mw_first(const multiword *x)
{
    int i = 0;
    ROLLED
    while (i < x->limbs && !x->limb[i])
        i++;
    return i;
}

/* x += y, or x -= y. A difference is taken in two's complement, and negated if it borrows. */
RARE void mw_add(multiword *x, const multiword *y, int subtract)
{
    unsigned flip = x->minus == (y->minus ^ subtract) ? 0 : ~0U;
    lb_u64_ sum = flip & 1;
    ROLLED
    for (int i = x->limbs - 1; i >= 0; i--, sum >>= 32) {
        sum += (lb_u64_)x->limb[i] + (y->limb[i] ^ flip);
        x->limb[i] = (unsigned)sum;
    }
    if (!flip || sum)
        return;
    x->minus = !x->minus;
    sum = 1;
    ROLLED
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
    ROLLED
    for (int i = 0; i < limbs; i++)
        x->limb[i] = 0;
    ROLLED
    for (int i = first ? limbs - first : limbs - 1; i >= 0; i--) {
        lb_u64_ factor = a->limb[i];
        if (!factor)
            continue;
        lb_u64_ sum = i ? factor * b->limb[limbs - i] >> 32 : 0;
        ROLLED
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
    ROLLED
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
    ROLLED
    for (int i = 0; i < x->limbs; i++)
        x->limb[i] = mw_window(x, 32 * i + shift);
}

/* x = the sum of chunk[i] 2^(shift - p i), from a table that is long enough. */
RARE void mw_from_shifted_chunks(multiword *x, int limbs, LB_TABLE_SPACE const scalar *chunk,
                                 int shift)
{
    multiword term;
    mw_set(x, limbs, 0, 0);
    ROLLED
    for (int i = 0; DIGITS * i - shift < 32 * (limbs - 1); i++) {
        mw_set(&term, limbs, PICK(lb_f32_bits_, lb_f64_bits_)(chunk[i]), shift - DIGITS * i);
        mw_add(x, &term, 0);
    }
}

INLINE void mw_from_chunks(multiword *x, int limbs, LB_TABLE_SPACE const scalar *chunk)
{
    mw_from_shifted_chunks(x, limbs, chunk, 0);
}
