/* The arithmetic of a sum's first step, in f64 lanes. With u = 2^-53, the error of an addition is
   at most u times the size of its result, and that holds among the subnormals too. */
#pragma once

#include "sums/runs.h"

/* An exact sum is within `error` of hi + lo. Errors are themselves added with rounding, so whoever
   uses one doubles it first. hi starts as -0, and so stays -0 only if every term is. */
typedef struct {
    real hi, lo, error;
} tally;

INLINE tally empty_tally(void) { return (tally){K(-0.0), K(0.0), K(0.0)}; }

INLINE tally load_tally(const struct estimates *e, int place)
{
    return (tally){load_real((const char *)(e->hi + place)),
                   load_real((const char *)(e->lo + place)),
                   load_real((const char *)(e->error + place))};
}

INLINE void store_tally(struct estimates *e, int place, tally t)
{
    store_real((char *)(e->hi + place), t.hi);
    store_real((char *)(e->lo + place), t.lo);
    store_real((char *)(e->error + place), t.error);
}

/* two_sum, with its work shared between the units. */
INLINE dword shared_two_sum(real a, real b)
{
    real sum = a + b, from_b = sum - a;
    return make_dword(sum, add_aside(subtract_aside(a, sum - from_b), subtract_aside(b, from_b)));
}

/* The careful way to add measures what it loses. So a sum that is exact has an error of zero, and
   can be rounded even if it is a tie. Short sums are often ties. */

INLINE tally plus_low(tally t, real x)
{
    dword lo = shared_two_sum(t.lo, x);
    return (tally){t.hi, lo.hi, t.error + abs(lo.lo)};
}

INLINE tally plus(tally t, real x)
{
    dword hi = shared_two_sum(t.hi, x);
    return plus_low((tally){hi.hi, t.lo, t.error}, hi.lo);
}

/* A tally of floats that was added the quick way has no low word. */
INLINE tally merged(tally t, tally other, bool has_low)
{
    t.error = t.error + other.error;
    t = plus(t, other.hi);
    return has_low ? plus_low(t, other.lo) : t;
}

INLINE tally plus_carefully(tally t, real x, real y, struct terms of)
{
    dword term = term_in_words(x, y, of);
    if (!of.wide) { /* one word has precision enough */
        dword hi = shared_two_sum(t.hi, term.hi);
        return (tally){hi.hi, t.lo, t.error + abs(hi.lo)};
    }
    t = plus(t, term.hi);
    if (!of.products)
        return t;
    t.error = t.error + choose(may_underflow(x, y, term.hi), UNDERFLOW_LOSS, K(0.0));
    return plus_low(t, term.lo);
}

/* The quick way adds floats in hi alone, and doubles in hi and lo. Only the last word is rounded,
   so in place of the error it adds up that word's sizes: Wilkinson's running bound. A term may
   itself be the rounded sum of two things. It is no larger than the word before and after it
   together, so the error is at most 3 u times those sizes. */
INLINE tally plus_quickly(tally t, dword term, bool wide)
{
    if (!wide)
        return (tally){t.hi + term.hi, t.lo, add_aside(t.error, abs(t.hi + term.hi))};
    dword hi = shared_two_sum(t.hi, term.hi);
    real lo = t.lo + (hi.lo + term.lo);
    return (tally){hi.hi, lo, t.error + abs(lo)};
}

INLINE tally with_bound(tally t, int64_t steps, struct terms of)
{
    t.error = t.error * K(0x1.8p-52);
    if (of.wide && of.products)
        t.error = fma(WHOLE(steps), UNDERFLOW_LOSS, t.error);
    return t;
}

/* A tally in the form that stays in registers between a loop's steps. */
typedef struct {
    carried hi, lo, error;
} running_tally;

INLINE running_tally running(tally t)
{
    return (running_tally){carry(t.hi), carry(t.lo), carry(t.error)};
}

INLINE tally current(running_tally t)
{
    return (tally){carried_value(t.hi), carried_value(t.lo), carried_value(t.error)};
}

INLINE struct terms terms_of(const struct task *t)
{
    return (struct terms){is_wide(t->r.type) || is_wide(t->r.result_type),
                          adds_products(t->r.operation)};
}

/* The loops over a panel's estimates go in whole vectors. */
#define FOR_ESTIMATES(t, part, first)                  \
    for (int part = 0; part < sums_in_line(t); part++) \
        for (int first = 0; first < (t)->r.lines; first += WIDTH)

static inline void clear_estimates(const struct task *t, struct estimates *e)
{
    FOR_ESTIMATES (t, part, first)
        store_tally(e, place_of_part(part) + first, empty_tally());
}

static inline void merge_estimates(const struct task *t, struct estimates *e,
                                   const struct estimates *other)
{
    FOR_ESTIMATES (t, part, first) {
        int place = place_of_part(part) + first;
        store_tally(e, place, merged(load_tally(e, place), load_tally(other, place), true));
    }
}
