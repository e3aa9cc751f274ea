/* The second step's way with a run whose terms span few binades, as most do.

   A large running sum takes in only the leading bits of a term, and what it leaves is exact: this
   is the extraction of Rump, Ogita and Oishi. Each level takes LEVEL_BITS bits in that way. The
   last gets so few that it adds them without rounding. */
#pragma once

#include "sums/runs.h"

enum {
    RUN_BITS = 10, /* a run has at most 2^RUN_BITS terms */
    LEVEL_BITS = DIGITS - RUN_BITS - 1,
    MOST_LEVELS = 4
};
_Static_assert(BUFFER_BYTES / sizeof(float) <= 1 << RUN_BITS, "a run is too long for its levels");

/* The products of doubles have two words, which are added separately. */
struct words {
    struct terms of;
    bool low;
};

INLINE real word_at(struct operands at, int i, int count, struct words w)
{
    dword term = term_at(at, i, count, w.of);
    return w.low ? term.lo : term.hi;
}

/* The sizes of the largest word, and of the float below the least that is not zero. Both pass over
   NaNs. The first is infinite if some product is not exact in two words. */
struct extent {
    double largest, least;
};

struct running_extent {
    carried largest, least;
};

INLINE struct running_extent extended(struct running_extent e, struct operands at, int i, int count,
                                      struct words w)
{
    real size = abs(word_at(at, i, count, w));
    if (w.of.wide && w.of.products && !w.low) {
        real x = load_numbers(at.x + (ptrdiff_t)i * 8, count, true);
        real y = load_numbers(at.y + (ptrdiff_t)i * 8, count, true);
        size = choose(may_underflow(x, y, size), INF, size);
    }
    return (struct running_extent){carry(max(size, carried_value(e.largest))),
                                   carry(min(from_bits(bits(size) - 1), carried_value(e.least)))};
}

INLINE struct extent extent_of(struct operands at, int n, struct words w)
{
    struct running_extent e = {carry(K(0.0)), carry(INF)};
    int i = 0;
    for (; i + WIDTH <= n; i += WIDTH)
        e = extended(e, at, i, WIDTH, w);
    if (i < n)
        e = extended(e, at, i, n - i, w);
    return (struct extent){largest_lane(carried_value(e.largest)),
                           -largest_lane(-carried_value(e.least))};
}

/* The least power of two that is above a finite size, and at least the least normal number. */
INLINE int exponent_above(double size)
{
    uint64_t pattern = 0;
    memcpy(&pattern, &size, sizeof pattern);
    return (int)(pattern >> FRACTION) - EMAX + 1;
}

/* How many levels the words need. More than MOST_LEVELS means that they cannot be added here, and
   less than one that they are all zeros. */
INLINE int levels_for(struct extent e, struct terms of)
{
    if (!(e.largest < 0x1p1000))
        return MOST_LEVELS + 1;
    int digits = of.wide ? DIGITS : of.products ? 48 : 24;
    int span = exponent_above(e.largest) - exponent_above(e.least) + digits;
    return (span - 2) / LEVEL_BITS + 1;
}

INLINE void extract(carried sums[], int levels, real x)
{
    UNROLL
    for (int k = 0; k < levels - 1; k++) {
        real before = carried_value(sums[k]), after = before + x;
        x = add_aside(x, subtract_aside(before, after));
        sums[k] = carry(after);
    }
    sums[levels - 1] = carry(carried_value(sums[levels - 1]) + x);
}

/* Each sum but the last starts in the middle of a binade, which its terms cannot make it leave. */
INLINE void sum_in_levels(double totals[], int levels, struct operands at, int n, double largest,
                          struct words w)
{
    real starts[MOST_LEVELS];
    carried sums[MOST_LEVELS];
    UNROLL
    for (int k = 0; k < levels; k++) {
        int binade = exponent_above(largest) + RUN_BITS + 1 - k * LEVEL_BITS;
        starts[k] = k < levels - 1 && binade >= EMIN ? POW2(binade) * K(1.5) : K(0.0);
        sums[k] = carry(starts[k]);
    }
    int i = 0;
    for (; i + WIDTH <= n; i += WIDTH) {
        prefetch_ahead(at, i, w.of);
        extract(sums, levels, word_at(at, i, WIDTH, w));
    }
    if (i < n)
        extract(sums, levels, word_at(at, i, n - i, w));
    UNROLL
    for (int k = 0; k < levels; k++)
        totals[k] = sum_of_lanes(carried_value(sums[k]) - starts[k]);
}

/* Writes doubles that have the words' sum, or a NaN if a word is one, and returns their number. Or
   it returns -1, if the words are out of reach. */
INLINE int condense_words(double totals[], struct operands at, int n, struct words w)
{
    struct extent e = extent_of(at, n, w);
    int levels = levels_for(e, w.of);
    if (levels > MOST_LEVELS)
        return -1;
    if (levels <= 1) {
        sum_in_levels(totals, 1, at, n, e.largest, w);
        return 1;
    }
    if (levels == 2) {
        sum_in_levels(totals, 2, at, n, e.largest, w);
        return 2;
    }
    sum_in_levels(totals, MOST_LEVELS, at, n, e.largest, w);
    return MOST_LEVELS;
}

/* The same for whole terms, with room for 2 MOST_LEVELS totals. */
INLINE int condense(double totals[], struct operands at, int n, struct terms of)
{
    int high = condense_words(totals, at, n, (struct words){of, false});
    if (high < 0 || !of.wide || !of.products)
        return high;
    int low = condense_words(totals + high, at, n, (struct words){of, true});
    return low < 0 ? low : high + low;
}
