/* Exact sums in fixed point, after Kulisch. The host and the device kernels share this, and it uses
   only integers.

   A sum is a row of limbs, of which number k has the weight 2^(lowest + 32 k). The row reaches from
   the least product of two subnormals to 2^64 times the greatest product. A term adds a digit under
   2^32 to each of a few limbs, and a limb has 64 bits, so carrying can wait for 2^30 terms. */
#pragma once

#include "sums/terms.h"

#define DIGIT_MASK 0xffffffffU
#define TERM_DIGITS 5
#define NARROW_LIMBS 20 /* for terms in f32 and the 16-bit types */
#define WIDE_LIMBS 134

#ifdef LB_SUM_LIMBS /* a device's kernel has one precision */
#define MOST_LIMBS LB_SUM_LIMBS
#else
#define MOST_LIMBS WIDE_LIMBS
#endif

/* What the limbs cannot say about the terms. */
#define SEEN_NOT_MINUS_ZERO 1U
#define SEEN_PLUS_INFINITY 2U
#define SEEN_MINUS_INFINITY 4U
#define SEEN_NAN 8U
#define SEEN_INFINITIES (SEEN_PLUS_INFINITY | SEEN_MINUS_INFINITY)
#define SEEN_NOT_FINITE (SEEN_INFINITIES | SEEN_NAN)

typedef struct {
    int limbs, lowest;
    unsigned seen;
    lb_i64 limb[MOST_LIMBS + 1]; /* the one after the last only ever receives zeros */
} exact_sum;

INLINE int lowest_weight(int wide) { return wide ? -2176 : -320; }

INLINE void exact_clear(exact_sum *s, int wide)
{
    s->limbs = wide ? WIDE_LIMBS : NARROW_LIMBS;
    s->lowest = lowest_weight(wide);
    s->seen = 0;
    for (int k = 0; k <= s->limbs; k++)
        s->limb[k] = 0;
}

INLINE int stands_for_nan(unsigned seen)
{
    return (seen & SEEN_NAN) != 0 || (seen & SEEN_INFINITIES) == SEEN_INFINITIES;
}

/* +-(upper 2^64 + lower) 2^exponent. A term that is not finite has the magnitude 0. */
typedef struct {
    lb_u64_ upper, lower;
    int exponent, negative;
    unsigned seen;
} exact_term;

INLINE lb_u64_ single_bit(int position) { return (lb_u64_)1 << position; }
INLINE unsigned infinity_of_sign(int negative) { return SEEN_PLUS_INFINITY << negative; }

INLINE unsigned seen_in_finite(exact_term t)
{
    return t.negative && !(t.upper | t.lower) ? 0 : SEEN_NOT_MINUS_ZERO;
}

INLINE exact_term term_of(lb_u64_ pattern, float_format f)
{
    lb_u64_ hidden = single_bit(f.precision - 1), fraction = pattern & (hidden - 1);
    int field = (int)(pattern >> (f.precision - 1)) & (2 * f.emax + 1);
    exact_term t = {0, field ? fraction | hidden : fraction,
                    (field ? field : 1) - f.emax - (f.precision - 1),
                    (int)(pattern >> (f.width - 1)) & 1, 0};
    t.seen = seen_in_finite(t);
    if (field == 2 * f.emax + 1) {
        t.seen |= fraction ? SEEN_NAN : infinity_of_sign(t.negative);
        t.lower = 0;
        t.exponent = 0;
    }
    return t;
}

INLINE int is_zero_term(exact_term t) { return !t.lower && !(t.seen & SEEN_NOT_FINITE); }

/* The product of two results of term_of, with IEEE's special values. */
INLINE exact_term product_term(exact_term a, exact_term b)
{
    lb_u64_ a0 = a.lower & DIGIT_MASK, a1 = a.lower >> 32;
    lb_u64_ b0 = b.lower & DIGIT_MASK, b1 = b.lower >> 32;
    lb_u64_ middle = a0 * b1 + a1 * b0 + (a0 * b0 >> 32);
    exact_term t = {a1 * b1 + (middle >> 32), a.lower * b.lower, a.exponent + b.exponent,
                    a.negative ^ b.negative, 0};
    t.seen = seen_in_finite(t);
    if ((a.seen | b.seen) & SEEN_NOT_FINITE) {
        int invalid = ((a.seen | b.seen) & SEEN_NAN) || is_zero_term(a) || is_zero_term(b);
        t.seen = SEEN_NOT_MINUS_ZERO | (invalid ? SEEN_NAN : infinity_of_sign(t.negative));
    }
    return t;
}

/* Cuts a term into signed digits, and returns the limb that the first belongs to. */
INLINE int cut_into_digits(exact_term t, int lowest, lb_i64 digit[TERM_DIGITS])
{
    int position = t.exponent - lowest, shift = position & 31;
    lb_u64_ lower = t.lower << shift, upper = t.upper << shift | t.lower >> 1 >> (63 - shift);
    lb_i64 sign = t.negative ? -1 : 1;
    digit[0] = sign * (lb_i64)(lower & DIGIT_MASK);
    digit[1] = sign * (lb_i64)(lower >> 32);
    digit[2] = sign * (lb_i64)(upper & DIGIT_MASK);
    digit[3] = sign * (lb_i64)(upper >> 32);
    digit[4] = sign * (lb_i64)(t.upper >> 1 >> (63 - shift));
    return position >> 5;
}

INLINE void exact_add(exact_sum *s, exact_term t)
{
    lb_i64 digit[TERM_DIGITS];
    int first = cut_into_digits(t, s->lowest, digit);
    for (int k = 0; k < TERM_DIGITS; k++)
        s->limb[first + k] += digit[k];
    s->seen |= t.seen;
}

/* Leaves one digit in each of these limbs but the last, which keeps the sign. */
INLINE void carry_limbs(exact_sum *s, int first, int last)
{
    lb_i64 rest = 0;
    for (int k = first; k < last; k++) {
        rest += s->limb[k];
        s->limb[k] = rest & DIGIT_MASK;
        rest >>= 32;
    }
    s->limb[last] += rest;
}

INLINE void negate_limbs(exact_sum *s, int first, int last)
{
    for (int k = first; k <= last; k++)
        s->limb[k] = -s->limb[k];
    carry_limbs(s, first, last);
}

INLINE void exact_carry(exact_sum *s) { carry_limbs(s, 0, s->limbs - 1); }

INLINE void exact_merge(exact_sum *s, const exact_sum *other)
{
    for (int k = 0; k < s->limbs; k++)
        s->limb[k] += other->limb[k];
    s->seen |= other->seen;
    exact_carry(s);
}
