/* From a tally to its result. Rounding is monotonic, so if both ends of the interval around an
   estimate round to the same float, the exact result does too. An error of zero must survive each
   stage here, or ties would all need the second step. */
#pragma once

#include "sums/tally.h"

/* Keeps an error that is not zero from underflowing to zero. */
INLINE real at_least_normal(real error, mask is_exact)
{
    return zero_where(is_exact, error + POW2(EMIN));
}

/* |lo| becomes at most half an ulp of hi. A lone -0 keeps its sign. */
INLINE tally normalised_tally(tally t)
{
    dword sum = two_sum(t.hi, t.lo);
    return (tally){choose(is_zero(t.lo), t.hi, sum.hi), sum.lo, t.error};
}

/* t / n. The remainder of a division by a whole number is always exact. */
INLINE tally mean_of(tally t, real n)
{
    real hi = t.hi / n;
    dword rest = two_sum(fma(-hi, n, t.hi), t.lo);
    real lo = rest.hi / n, error = t.error + abs(rest.lo) + abs(fma(-lo, n, rest.hi));
    return (tally){hi, lo, at_least_normal(error / n, is_zero(error))};
}

/* One Newton step, whose own error is a few u^2. For any x, |sqrt(x) - root| <= |x - root^2| /
   root. A sum of squares that is small enough for the remainder to underflow already has an error.
 */
INLINE tally root_of(tally t)
{
    real root = sqrt(t.hi), remainder = fma(-root, root, t.hi), inverse = K(1.0) / root;
    mask is_exact = both(is_zero(t.error), is_zero(remainder + t.lo));
    return (tally){root, zero_where(is_exact, (remainder + t.lo) * K(0.5) * inverse),
                   zero_where(is_exact, fma(t.error, inverse, root * POW2(-100)))};
}

/* n Q - S^2, from the normalised sums of n numbers and of their squares. With M = n Q + S^2, the
   low word's parts come to at most 4 u M. Their five roundings and the square of S's low word are
   under 32 u^2 M. Equal numbers give an exact zero, if their sums are exact in one word. */
INLINE tally spread_of(tally q, tally s, real n)
{
    const dword a = two_product(n, q.hi), b = two_product(s.hi, s.hi), d = two_sum(a.hi, -b.hi);
    const real lo = d.lo + ((a.lo - b.lo) + fma(K(-2.0) * s.hi, s.lo, n * q.lo));
    const real inherited = fma(n, q.error, K(2.0) * (abs(s.hi) + s.error) * s.error);
    const mask is_exact = both(both(eq(a.hi, b.hi), eq(a.lo, b.lo)),
                               is_zero((q.error + abs(q.lo)) + (s.error + abs(s.lo))));
    const real error = fma(a.hi + b.hi, POW2(-101), inherited) + UNDERFLOW_LOSS;
    return (tally){d.hi, lo, zero_where(is_exact, error)};
}

/* Rounds to a format with fewer digits, by adding a number whose ulp is that format's. What would
   overflow there stays too large. */
INLINE real rounded_to(real x, float_format f)
{
    real size = min(abs(x), POW2(f.emax + 1));
    real binade = max(from_bits(bits(size) & ~FRACTION_BITS), POW2(1 - f.emax));
    real rounder = binade * POW2(DIGITS - f.precision);
    return with_sign((size + rounder) - rounder, x);
}

/* The result where it is certain, and NaN elsewhere. Each margin covers the rounding of the sum
   that it enters. A narrower result must not be rounded twice, so its low word counts as error. */
INLINE real certain_result(tally t, float_format f)
{
    real error = t.error + t.error, low, high;
    if (f.precision == DIGITS) {
        real margin = zero_where(is_zero(error), fma(abs(t.lo), POW2(-50), error));
        low = t.hi - (margin - t.lo);
        high = t.hi + (margin + t.lo);
    } else {
        error = fma(abs(t.lo), K(2.0), error);
        real margin = zero_where(is_zero(error), fma(abs(t.hi), POW2(-50), error));
        low = choose(is_finite(margin), rounded_to(t.hi - margin, f), QUIET_NAN);
        high = rounded_to(t.hi + margin, f);
    }
    /* An interval around zero leaves the sign open. An exact zero has its sign in `low`. */
    mask open_sign = both(has_bits(bits(low) ^ bits(high), W(SIGN_BIT)), gt(error, K(0.0)));
    return choose(both(eq(low, high), invert(open_sign)), low, QUIET_NAN);
}
