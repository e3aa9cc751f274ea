/* A first step for dot, nrm2 and asum that takes little time to start. The results are defined, so
   whatever it leaves undecided goes to src/sums. This file is compiled once for each build, in f64.

   One pass over a block of n terms finds S, the sum of their sizes. In a second, each lane adds its
   terms to a high word that starts at 4 S, and so stays between about 3 S and 5 S. Each change in
   that word is therefore exact, and so is the sum of the lanes' changes. What a change misses of
   its term is at most 5 u S, where u = 2^-53, and goes to a low word. Those n roundings and the low
   word's own come to at most 5 n^2 u^2 S, which is taken as 8 n^2 u^2 S. */
#include LB_LANES

#include "blas/kernels.h"
#include "sums/certain.h"

/* A block stays in the first cache. S starts so far above the subnormals that they cannot matter.
 */
enum { BLOCK = 1024, LEAST_EXPONENT = -900 };

/* `wide` and `products` are constants for the compiler. Without products, y is 1. */
typedef struct {
    const char *x, *y;
    bool wide, products;
} line;

/* A vector of terms. Without products, x has the sizes. */
typedef struct {
    carried x, y;
} factors;

INLINE factors factors_at(line l, int64_t i, int count)
{
    const real x = load_numbers(l.x + i * working_size(l.wide), count, l.wide);
    if (!l.products)
        return (factors){carry(abs(x)), carry(K(1.0))};
    return (factors){carry(x), carry(load_numbers(l.y + i * working_size(l.wide), count, l.wide))};
}

INLINE carried plus_sizes(carried sizes, factors f)
{
    return carry(fma(abs(carried_value(f.x)), abs(carried_value(f.y)), carried_value(sizes)));
}

INLINE void add_terms(carried *high, carried *low, factors f)
{
    const real x = carried_value(f.x), y = carried_value(f.y), before = carried_value(*high);
    const real after = fma(x, y, before);
    *high = carry(after);
    *low = carry(carried_value(*low) + fma(x, y, before - after));
}

/* Every lane of the result has the sum of the first n terms, of which there is at least one. The
   last vector, which may not be full, is read once for both passes. */
INLINE tally sum_of_block(line l, int64_t n)
{
    const int64_t whole = (n - 1) & -WIDTH;
    const factors last = factors_at(l, whole, (int)(n - whole));
    carried sizes = plus_sizes(carry(POW2(LEAST_EXPONENT)), last);
    for (int64_t i = 0; i < whole; i += WIDTH)
        sizes = plus_sizes(sizes, factors_at(l, i, WIDTH));

    const double start = 4 * sum_of_lanes(carried_value(sizes));
    carried high = carry(splat(start)), low = carry(K(0.0));
    add_terms(&high, &low, last);
    for (int64_t i = 0; i < whole; i += WIDTH)
        add_terms(&high, &low, factors_at(l, i, WIDTH));
    return (tally){splat(sum_of_lanes(carried_value(high) - splat(start))),
                   splat(sum_of_lanes(carried_value(low))),
                   splat((double)(n * n) * 0x1p-105 * start)};
}

INLINE double first_lane(real x)
{
    double lanes[WIDTH];
    store_real((char *)lanes, x);
    return lanes[0];
}

/* A double can be rounded from words that overlap. */
INLINE double result_of(tally sum, bool is_norm, bool wide)
{
    sum = is_norm || !wide ? normalised_tally(sum) : sum;
    return first_lane(certain_result(is_norm ? root_of(sum) : sum, format_of(working_type(wide))));
}

INLINE double sum_in_blocks(const struct quick_sum *s, struct terms of)
{
    const int64_t size = working_size(of.wide);
    tally sum = empty_tally();
    for (int64_t i = 0; i < s->n; i += BLOCK) {
        const line l = {(const char *)s->x + i * size, (const char *)s->y + i * size, of.wide,
                        of.products};
        sum = merged(sum, sum_of_block(l, least(BLOCK, s->n - i)), true);
    }
    return result_of(sum, s->operation == LB_NORM, of.wide);
}

/* Apart from the short sums, whose time goes on starting and ending. */
OUT_OF_LINE double long_sum(const struct quick_sum *s)
{
    return WITH_TERMS(((struct terms){s->wide, s->operation != LB_SUM}), sum_in_blocks, s);
}

INLINE double short_sum(const struct quick_sum *s, struct terms of)
{
    const tally sum = sum_of_block((line){s->x, s->y, of.wide, of.products}, s->n);
    if (of.products && s->operation == LB_NORM)
        return result_of(sum, true, of.wide);
    return result_of(sum, false, of.wide);
}

quick_sum_kernel NAMED_FOR_BUILD(lb_quick_sum_, LB_BUILD);

double NAMED_FOR_BUILD(lb_quick_sum_, LB_BUILD)(const struct quick_sum *s)
{
    if (s->n > BLOCK)
        return long_sum(s);
    return WITH_TERMS(((struct terms){s->wide, s->operation != LB_SUM}), short_sum, s);
}
