/* Terms with an infinite or NaN factor. If a sum has any, they alone decide it.

   A tally of floats cannot overflow, so its high word is the sum of such terms if it has met one,
   and is finite otherwise. A tally of doubles is kept so too. Wherever one has grown large, the
   terms that it has just taken are read again, while they are still in the cache. */
#pragma once

#include "sums/tally.h"

/* 2^63 tallies of this size can be merged without overflow. */
#define LARGEST_TALLY POW2(960)

INLINE real special_term(const char *x, const char *y, int count, struct terms of)
{
    const real a = load_numbers(x, count, of.wide);
    const real b = of.products ? load_numbers(y, count, of.wide) : K(1.0);
    return zero_where(both(is_finite(a), is_finite(b)), a * b);
}

INLINE real sum_of_specials(struct operands at, int n, struct terms of)
{
    const ptrdiff_t size = working_size(of.wide);
    const int whole = n / WIDTH * WIDTH;
    carried sum = carry(special_term(at.x + whole * size, at.y + whole * size, n - whole, of));
    for (int i = 0; i < whole; i += WIDTH)
        sum = carry(carried_value(sum) + special_term(at.x + i * size, at.y + i * size, WIDTH, of));
    return carried_value(sum);
}

/* Each lane has the sum of its share of a run's special terms, or else 0. */
OUT_OF_LINE real specials_of_run(struct operands at, int n, struct terms of)
{
    return WITH_TERMS(of, sum_of_specials, at, n);
}

INLINE bool needs_taming(tally t, struct terms of)
{
    return of.wide && any(beyond(t.hi, LARGEST_TALLY));
}

/* A large lane that has no special terms is left to the second step. */
INLINE tally tamed(tally t, real specials)
{
    const mask large = beyond(t.hi, LARGEST_TALLY);
    return (tally){choose(large, specials, t.hi), zero_where(large, t.lo),
                   choose(large, INF, t.error)};
}
