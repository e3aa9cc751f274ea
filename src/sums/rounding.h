/* Rounds an exact sum, its quotient by the number of terms, or its square root, to any format. The
   host and the device kernels share this, and it uses only integers. */
#pragma once

#include "sums/exact.h"

/* The first 128 bits of a positive number. The first is set, and has the weight 2^exponent. `more`
   says whether the number is larger than these bits. */
typedef struct {
    lb_u64_ upper, lower;
    int exponent, more;
} leading_bits;

INLINE lb_u64_ digit_at(const exact_sum *s, int k) { return k < 0 ? 0 : (lb_u64_)s->limb[k]; }

/* The 64 bits that start `shift` bits into limb k. */
INLINE lb_u64_ bits_from_limb(const exact_sum *s, int k, int shift)
{
    return (digit_at(s, k) << 32 | digit_at(s, k - 1)) << shift | digit_at(s, k - 2) << shift >> 32;
}

/* For a positive sum that has been carried, whose last limb that is not zero is `top`. Those
   before `first` are zeros. */
INLINE leading_bits leading_bits_of(const exact_sum *s, int first, int top)
{
    int shift = 0;
    for (int by = 16; by; by /= 2)
        shift += digit_at(s, top) << shift >> (32 - by) ? 0 : by;
    lb_u64_ rest = digit_at(s, top - 4) << shift & DIGIT_MASK;
    for (int k = first; k < top - 4; k++)
        rest |= digit_at(s, k);
    leading_bits x = {bits_from_limb(s, top, shift), bits_from_limb(s, top - 2, shift),
                      s->lowest + 32 * top + 31 - shift, rest != 0};
    return x;
}

/* Shifts out the next 1 or 2 bits, and returns them. */
INLINE lb_u64_ next_bits(leading_bits *x, int count)
{
    lb_u64_ taken = x->upper >> (64 - count);
    x->upper = x->upper << count | x->lower >> (64 - count);
    x->lower <<= count;
    return taken;
}

/* A result of `length` bits, after which `remainder` and all of x are left over. */
INLINE leading_bits truncated_result(lb_u64_ result, int length, int exponent, lb_u64_ remainder,
                                     leading_bits x)
{
    leading_bits y = {result << (64 - length), 0, exponent,
                      x.more || (remainder | x.upper | x.lower) != 0};
    return y;
}

/* x / n to `length` bits, by long division. It takes at most 63 + length bits of x. */
INLINE leading_bits quotient_bits(leading_bits x, lb_u64_ n, int length)
{
    lb_u64_ quotient = 0, remainder = 0;
    int taken = 0;
    for (; quotient < single_bit(length - 1); taken++) {
        remainder = remainder << 1 | next_bits(&x, 1);
        quotient = quotient << 1 | (remainder >= n);
        remainder -= remainder >= n ? n : 0;
    }
    return truncated_result(quotient, length, x.exponent - taken + length, remainder, x);
}

/* The square root to `length` bits, one for each pair of x's. The pairs end at even exponents, so
   the first may have only one bit. */
INLINE leading_bits root_bits(leading_bits x, int length)
{
    lb_u64_ root = 0, remainder = 0;
    for (int k = 0; k < length; k++) {
        remainder = remainder << 2 | next_bits(&x, k == 0 && !(x.exponent & 1) ? 1 : 2);
        lb_u64_ trial = root << 2 | 1;
        root = root << 1 | (remainder >= trial);
        remainder -= remainder >= trial ? trial : 0;
    }
    return truncated_result(root, length, (x.exponent - (x.exponent & 1)) / 2, remainder, x);
}

INLINE lb_u64_ infinity_pattern(float_format f)
{
    return (lb_u64_)(2 * f.emax + 1) << (f.precision - 1);
}

INLINE lb_u64_ nan_pattern(float_format f)
{
    return infinity_pattern(f) | single_bit(f.precision - 2);
}

INLINE lb_u64_ not_finite_pattern(unsigned seen, float_format f)
{
    const lb_u64_ sign = seen & SEEN_MINUS_INFINITY ? single_bit(f.width - 1) : 0;
    return stands_for_nan(seen) ? nan_pattern(f) : sign | infinity_pattern(f);
}

/* To nearest even. The significand's hidden bit, and any carry, add to the exponent field. */
INLINE lb_u64_ nearest_pattern(leading_bits x, float_format f)
{
    int emin = 1 - f.emax, exponent = x.exponent < emin ? emin : x.exponent;
    int dropped = 64 - f.precision + exponent - x.exponent;
    if (exponent > f.emax || dropped > 64)
        return dropped > 64 ? 0 : infinity_pattern(f);
    lb_u64_ kept = x.upper >> 1 >> (dropped - 1), rest = x.upper << (64 - dropped);
    rest |= (x.more || x.lower) | (kept & 1); /* either breaks a tie upwards */
    return ((lb_u64_)(exponent - emin) << (f.precision - 1)) + kept + (rest > single_bit(63));
}

/* The bits of an operation's result, from the sum of its n terms. The sum is left as its size. */
INLINE lb_u64_ exact_result(exact_sum *s, int operation, lb_i64 n, float_format f)
{
    lb_u64_ sign = single_bit(f.width - 1);
    int first = 0, top = s->limbs - 1; /* most sums fill only a few limbs */
    while (first + 4 < top &&
           !(s->limb[first] | s->limb[first + 1] | s->limb[first + 2] | s->limb[first + 3]))
        first += 4;
    while (top - 4 > first && !(s->limb[top - 1] | s->limb[top - 2] | s->limb[top - 3] |
                                s->limb[top - 4] | s->limb[top]))
        top -= 4;
    carry_limbs(s, first, top);
    int negative =
        s->seen & SEEN_INFINITIES ? (s->seen & SEEN_MINUS_INFINITY) != 0 : s->limb[top] < 0;
    if ((operation == LB_MEAN && !n) || (operation == LB_NORM && negative))
        return nan_pattern(f);
    if (s->seen & SEEN_NOT_FINITE)
        return not_finite_pattern(s->seen, f);
    if (negative)
        negate_limbs(s, first, top);
    while (top >= first && !s->limb[top])
        top--;
    if (top < first)
        return n && !s->seen ? sign : 0;

    leading_bits x = leading_bits_of(s, first, top);
    if (operation == LB_MEAN)
        x = quotient_bits(x, (lb_u64_)n, f.precision + 1);
    if (operation == LB_NORM)
        x = root_bits(x, f.precision + 1);
    return (negative ? sign : 0) | nearest_pattern(x, f);
}
