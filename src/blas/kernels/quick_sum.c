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

INLINE real numbers_at(const char *array, int64_t i, int count, bool wide)
{
    return load_numbers(array + i * working_size(wide), count, wide);
}

INLINE carried plus_sizes(carried sizes, line l, int64_t i, int count)
{
    const real x = abs(numbers_at(l.x, i, count, l.wide)), sum = carried_value(sizes);
    return carry(l.products ? fma(x, abs(numbers_at(l.y, i, count, l.wide)), sum) : sum + x);
}

INLINE void add_terms(carried *high, carried *low, line l, int64_t i, int count)
{
    const real x = numbers_at(l.x, i, count, l.wide), before = carried_value(*high);
    const real y = l.products ? numbers_at(l.y, i, count, l.wide) : K(1.0);
    const real after = l.products ? fma(x, y, before) : before + abs(x);
    const real missed = fma(l.products ? x : abs(x), y, before - after);
    *high = carry(after);
    *low = carry(carried_value(*low) + missed);
}

/* Every lane of the result has the sum of the terms from `first` up to `end`. */
INLINE tally sum_of_block(line l, int64_t first, int64_t end)
{
    const int rest = (int)((uint64_t)(end - first) % WIDTH);
    const int64_t whole = end - rest;
    carried sizes = carry(POW2(LEAST_EXPONENT));
    for (int64_t i = first; i < whole; i += WIDTH)
        sizes = plus_sizes(sizes, l, i, WIDTH);
    if (rest)
        sizes = plus_sizes(sizes, l, whole, rest);

    const real start = splat(4 * sum_of_lanes(carried_value(sizes))), n = WHOLE(end - first);
    carried high = carry(start), low = carry(K(0.0));
    for (int64_t i = first; i < whole; i += WIDTH)
        add_terms(&high, &low, l, i, WIDTH);
    if (rest)
        add_terms(&high, &low, l, whole, rest);
    return (tally){splat(sum_of_lanes(carried_value(high) - start)),
                   splat(sum_of_lanes(carried_value(low))), n * n * POW2(-105) * start};
}

INLINE double result_of(const struct quick_sum *s, bool wide, bool products)
{
    const line l = {s->x, s->y, wide, products};
    tally sum = empty_tally();
    for (int64_t i = 0; i < s->n; i += BLOCK) {
        const tally block = sum_of_block(l, i, least(i + BLOCK, s->n));
        sum = i ? merged(sum, block, true) : block;
    }
    sum = normalised_tally(sum);
    sum = products && s->operation == LB_NORM ? root_of(sum) : sum;
    double lanes[WIDTH];
    store_real((char *)lanes, certain_result(sum, format_of(working_type(wide))));
    return lanes[0];
}

quick_sum_kernel NAMED_FOR_BUILD(lb_quick_sum_, LB_BUILD);

double NAMED_FOR_BUILD(lb_quick_sum_, LB_BUILD)(const struct quick_sum *s)
{
    if (s->operation == LB_SUM)
        return s->wide ? result_of(s, true, false) : result_of(s, false, false);
    return s->wide ? result_of(s, true, true) : result_of(s, false, true);
}
