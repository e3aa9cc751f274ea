/* The arithmetic of a sum's first step, in f64 lanes. With u = 2^-53, the error of an addition is
   at most u times the size of its result, and that holds among the subnormals too. */
#pragma once

#include "arith/dword.h"
#include "sums/gather.h"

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

/* The careful way to add measures what it loses. So a sum that is exact has an error of zero, and
   can be rounded even if it is a tie. Short sums are often ties. */

INLINE tally plus_low(tally t, real x)
{
    dword lo = two_sum(t.lo, x);
    return (tally){t.hi, lo.hi, t.error + abs(lo.lo)};
}

INLINE tally plus(tally t, real x)
{
    dword hi = two_sum(t.hi, x);
    return plus_low((tally){hi.hi, t.lo, t.error}, hi.lo);
}

/* A tally of floats that was added the quick way has no low word. */
INLINE tally merged(tally t, tally other, bool has_low)
{
    t.error = t.error + other.error;
    t = plus(t, other.hi);
    return has_low ? plus_low(t, other.lo) : t;
}

/* The product of two floats is exact in f64. That of two doubles is exact in two words from
   SMALL_PRODUCT up, and below that loses less than UNDERFLOW_LOSS. */
#define SMALL_PRODUCT POW2(-960)
#define UNDERFLOW_LOSS POW2(EMIN)

INLINE mask may_underflow(real x, real y, real product)
{
    return both(lt(abs(product), SMALL_PRODUCT), invert(either(is_zero(x), is_zero(y))));
}

/* What a loop adds. Each is a constant there. */
struct terms {
    bool wide, products;
};

/* The numbers in the first `count` lanes, and zeros in the others. */
INLINE real load_numbers(const char *from, int count, bool wide)
{
    if (count == LANES)
        return wide ? load_real(from) : load_f32(from);
    return wide ? load_first(from, count) : load_first_f32(from, count);
}

INLINE dword term_in_words(real x, real y, struct terms of)
{
    return !of.products ? widen(x) : of.wide ? two_product(x, y) : widen(x * y);
}

INLINE tally plus_carefully(tally t, real x, real y, struct terms of)
{
    dword term = term_in_words(x, y, of);
    t = plus(t, term.hi);
    if (!of.wide || !of.products)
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
        return (tally){t.hi + term.hi, t.lo, t.error + abs(t.hi + term.hi)};
    dword hi = two_sum(t.hi, term.hi);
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
