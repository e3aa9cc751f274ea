/* An exact sum that is rounded after every term, as a cumulative sum is. The host and the device
   kernels share this, and it uses only integers.

   It is kept as a sign and a size whose limbs are always carried. So a term touches only the few
   limbs that its carry reaches, and a rounding reads only the leading ones. */
#pragma once

#include "sums/rounding.h"

/* The limbs before `first` and after `top` are zeros. Those two are not, unless the sum is. */
typedef struct {
    exact_sum size;
    int negative, first, top;
} running_sum;

INLINE void trim_running(running_sum *s)
{
    while (s->top > s->first && !s->size.limb[s->top])
        s->top--;
    while (s->first < s->top && !s->size.limb[s->first])
        s->first++;
}

/* `size` has been given the sum so far, with any sign, and need not have been carried. */
INLINE void start_running(running_sum *s)
{
    s->first = 0;
    s->top = s->size.limbs - 1;
    exact_carry(&s->size);
    s->negative = s->size.limb[s->top] < 0;
    if (s->negative)
        negate_limbs(&s->size, s->first, s->top);
    trim_running(s);
}

/* The term is a number and not a product, so it has three digits. */
INLINE void add_to_running(running_sum *s, exact_term t)
{
    s->size.seen |= t.seen;
    if (!t.lower || s->size.seen & SEEN_NOT_FINITE)
        return;
    lb_i64 digit[TERM_DIGITS], rest = 0;
    t.negative ^= s->negative;
    int k = cut_into_digits(t, s->size.lowest, digit);
    s->first = k < s->first ? k : s->first;
    for (int i = 0; i < 3; i++, k++, rest >>= 32) {
        rest += s->size.limb[k] + digit[i];
        s->size.limb[k] = rest & DIGIT_MASK;
    }
    for (; rest && k <= s->top; k++, rest >>= 32) {
        rest += s->size.limb[k];
        s->size.limb[k] = rest & DIGIT_MASK;
    }
    if (k > s->top) {
        s->size.limb[k] = rest;
        s->top = k;
    }
    if (rest < 0) {
        negate_limbs(&s->size, s->first, s->top);
        s->negative = !s->negative;
    }
    trim_running(s);
}

/* The bits of the nearest float, for a sum that has at least one term. */
INLINE lb_u64_ running_result(const running_sum *s, float_format f)
{
    const lb_u64_ sign = single_bit(f.width - 1);
    const unsigned seen = s->size.seen;
    if (seen & SEEN_NOT_FINITE)
        return not_finite_pattern(seen, f);
    if (!s->size.limb[s->top])
        return seen ? 0 : sign;
    leading_bits x = leading_bits_of(&s->size, s->top, s->top);
    x.more |= s->first < s->top - 4;
    return (s->negative ? sign : 0) | nearest_pattern(x, f);
}
