/* The variance and the standard deviation, rounded once. The host and the device kernels share
   this, and it uses only integers. With S the exact sum of n numbers and Q that of their squared
   sizes,

       variance = (n Q - |S|^2) / (n (n - ddof)).

   The numerator is exact however much it cancels, and the quotient keeps a sticky bit. */
#pragma once

#include "sums/rounding.h"

/* The numerator has an exact sum's units, and 64 more bits for the factor n. */
#define SPREAD_LIMBS (MOST_LIMBS + 3)

/* So many leading digits of it leave 128 bits after the divisions. */
#define KEPT_DIGITS 10

typedef struct {
    int limbs, lowest;
    unsigned seen;
    lb_i64 limb[SPREAD_LIMBS];
} spread;

/* The limbs of a sum that are not zero. */
typedef struct {
    int first, top;
} limb_span;

/* Replaces a sum by its size, in digits. */
INLINE limb_span size_in_digits(exact_sum *s)
{
    limb_span span = {0, s->limbs - 1};
    while (span.first < span.top && !s->limb[span.first])
        span.first++;
    while (span.top > span.first + 1 && !(s->limb[span.top] | s->limb[span.top - 1]))
        span.top--;
    carry_limbs(s, span.first, span.top);
    if (s->limb[span.top] < 0)
        negate_limbs(s, span.first, span.top);
    while (span.top >= span.first && !s->limb[span.top])
        span.top--;
    return span;
}

INLINE void add_to_spread(spread *d, int k, lb_i64 sign, lb_i64 a, lb_i64 b)
{
    const lb_u64_ product = (lb_u64_)a * (lb_u64_)b;
    d->limb[k] += sign * (lb_i64)(product & DIGIT_MASK);
    d->limb[k + 1] += sign * (lb_i64)(product >> 32);
}

/* Starts the numerator as n Q. */
INLINE void start_spread(spread *d, exact_sum *squares, lb_i64 n)
{
    d->limbs = squares->limbs + 3;
    d->lowest = squares->lowest;
    d->seen = squares->seen;
    for (int k = 0; k < SPREAD_LIMBS; k++)
        d->limb[k] = 0;
    const limb_span q = size_in_digits(squares);
    for (int k = q.first; k <= q.top; k++) {
        add_to_spread(d, k, 1, squares->limb[k], n & DIGIT_MASK);
        add_to_spread(d, k + 1, 1, squares->limb[k], n >> 32);
    }
}

/* Takes away the square of one part of S. A sum of products may be too large or too fine for that,
   and makes the result NaN. */
INLINE void subtract_square(spread *d, exact_sum *sum)
{
    const limb_span s = size_in_digits(sum);
    const int shift = d->lowest / 32;
    d->seen |= sum->seen;
    if (s.top >= s.first && (2 * s.first + shift < 0 || 2 * s.top + shift + 1 >= d->limbs)) {
        d->seen |= SEEN_NAN;
        return;
    }
    for (int i = s.first; i <= s.top; i++)
        for (int j = s.first; j <= s.top; j++)
            add_to_spread(d, i + j + shift, -1, sum->limb[i], sum->limb[j]);
}

/* Divides the kept digits, and returns whether anything is left over. */
INLINE int divide_digits(lb_i64 *digit, lb_u64_ divisor)
{
    lb_u64_ rest = 0;
    for (int k = KEPT_DIGITS - 1; k >= 0; k--) {
        if (divisor <= DIGIT_MASK) {
            const lb_u64_ pair = rest << 32 | (lb_u64_)digit[k];
            digit[k] = (lb_i64)(pair / divisor);
            rest = pair % divisor;
            continue;
        }
        for (int bit = 0; bit < 32; bit++) { /* the quotient comes in as the digit goes out */
            const int overflows = (int)(rest >> 63);
            rest = rest << 1 | (lb_u64_)(digit[k] >> 31);
            const int fits = overflows || rest >= divisor;
            rest -= fits ? divisor : 0;
            digit[k] = (digit[k] << 1 & DIGIT_MASK) | fits;
        }
    }
    return rest != 0;
}

/* The bits of the result. As in NumPy, too few numbers divide by zero. `spare` is overwritten. */
INLINE lb_u64_ spread_result(spread *d, exact_sum *spare, int operation, lb_i64 n, lb_i64 ddof,
                             float_format f)
{
    int first = 0, top = -1;
    while (first < d->limbs && !d->limb[first])
        first++;
    lb_i64 rest = 0;
    for (int k = first; k < d->limbs; k++) {
        rest += d->limb[k];
        d->limb[k] = rest & DIGIT_MASK;
        top = d->limb[k] ? k : top;
        rest >>= 32;
    }
    if (d->seen & SEEN_NOT_FINITE || rest < 0 || n == 0 || (n <= ddof && top < 0))
        return nan_pattern(f);
    if (top < 0 || n <= ddof)
        return top < 0 ? 0 : infinity_pattern(f);

    const int last_dropped = top - KEPT_DIGITS;
    int more = 0;
    for (int k = first; k <= last_dropped; k++)
        more |= d->limb[k] != 0;
    spare->lowest = d->lowest + 32 * (last_dropped + 1);
    for (int k = 0; k < KEPT_DIGITS; k++)
        spare->limb[k] = last_dropped + 1 + k < 0 ? 0 : d->limb[last_dropped + 1 + k];
    more |= divide_digits(spare->limb, (lb_u64_)n);
    more |= divide_digits(spare->limb, (lb_u64_)n - (lb_u64_)ddof);

    for (top = KEPT_DIGITS - 1; !spare->limb[top];)
        top--;
    leading_bits x = leading_bits_of(spare, 0, top);
    x.more |= more;
    return nearest_pattern(operation == LB_STD ? root_bits(x, f.precision + 1) : x, f);
}
