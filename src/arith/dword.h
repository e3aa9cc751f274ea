/* Double-word arithmetic: a value held as the unevaluated sum hi + lo. With u = 2^-p, the unit
   roundoff, each result is good to a few u^2 unless it says otherwise, barring underflow and
   overflow. Results are not renormalised: |lo| may be a few ulp of hi. The error-free
   transformations are Knuth's and Dekker's. */
#pragma once

#include "lanes/lanes.h"

typedef struct {
    real hi, lo;
} dword;

INLINE dword make_dword(real hi, real lo)
{
    dword x = {hi, lo};
    return x;
}

/* x as a double word. Its low word is -0, which compilers know adds nothing. */
INLINE dword widen(real x) { return make_dword(x, K(-0.0)); }

/* A table of two entries as a double word. */
#define DWORD(table) make_dword(splat((table)[0]), splat((table)[1]))

INLINE real rounded(dword x) { return x.hi + x.lo; }
INLINE dword dw_negate(dword x) { return make_dword(-x.hi, -x.lo); }
INLINE dword dw_plus_low(dword x, real lo) { return make_dword(x.hi, x.lo + lo); }

INLINE dword dw_flip_sign(dword x, real s)
{
    return make_dword(flip_sign(x.hi, s), flip_sign(x.lo, s));
}

/* x times a power of two. */
INLINE dword dw_rescaled(dword x, real power) { return make_dword(x.hi * power, x.lo * power); }

INLINE dword dw_choose(mask m, dword x, dword y)
{
    return make_dword(choose(m, x.hi, y.hi), choose(m, x.lo, y.lo));
}

/* a + b exactly, if a is a multiple of ulp(b), as it is when |a| >= |b|. */
INLINE dword fast_two_sum(real a, real b)
{
    real sum = a + b;
    return make_dword(sum, (a - sum) + b);
}

/* a + b exactly. */
INLINE dword two_sum(real a, real b)
{
    real sum = a + b;
    real from_b = sum - a;
    return make_dword(sum, (a - (sum - from_b)) + (b - from_b));
}

/* a + b exactly, for a, b >= 0. */
INLINE dword sorted_two_sum(real a, real b) { return fast_two_sum(max(a, b), min(b, a)); }

/* a b exactly. */
INLINE dword two_product(real a, real b)
{
    real product = a * b;
    return make_dword(product, fma(a, b, -product));
}

/* a b + c, if c minus the rounded sum is exact: for one, if the sum is within a factor 2 of c. */
INLINE dword fast_two_fma(real a, real b, real c)
{
    real sum = fma(a, b, c);
    return make_dword(sum, fma(a, b, c - sum));
}

INLINE dword normalised(dword x) { return fast_two_sum(x.hi, x.lo); }

/* x + y, under fast_two_sum's condition on the high words. */
INLINE dword dw_fast_add(dword x, dword y)
{
    return dw_plus_low(fast_two_sum(x.hi, y.hi), x.lo + y.lo);
}

INLINE dword dw_add(dword x, dword y) { return dw_plus_low(two_sum(x.hi, y.hi), x.lo + y.lo); }

/* x + y, for x, y >= 0. */
INLINE dword dw_sorted_add(dword x, dword y)
{
    return dw_plus_low(sorted_two_sum(x.hi, y.hi), x.lo + y.lo);
}

INLINE dword dw_times(dword x, real y)
{
    dword product = two_product(x.hi, y);
    return make_dword(product.hi, fma(x.lo, y, product.lo));
}

INLINE dword dw_mul(dword x, dword y)
{
    dword product = two_product(x.hi, y.hi);
    return make_dword(product.hi, fma(x.hi, y.lo, fma(x.lo, y.hi, product.lo)));
}

INLINE dword dw_square(dword x)
{
    dword square = two_product(x.hi, x.hi);
    return make_dword(square.hi, fma(x.hi + x.hi, x.lo, square.lo));
}

/* x y, rounded once but for the roundings of the low terms. x.lo y.lo is dropped. */
INLINE real rounded_product(dword x, dword y)
{
    return fma(x.hi, y.hi, fma(x.lo, y.hi, x.hi * y.lo));
}

/* a^2 + b^2 for a, b >= 0. */
INLINE dword sum_of_squares(real a, real b)
{
    real large = max(a, b), small = min(b, a);
    dword square = two_product(large, large);
    return dw_plus_low(fast_two_fma(small, small, square.hi), square.lo);
}

/* x^2 + y^2 for y >= 0. */
INLINE dword dw_norm(dword x, real y)
{
    dword sum = sum_of_squares(abs(x.hi), y);
    return make_dword(sum.hi, fma(x.hi + x.hi, x.lo, sum.lo));
}

/* q y - x, for q within a few ulp of x / y. It is +0 if x is a zero. */
INLINE real overshoot(dword x, dword y, real q) { return fma(q, y.lo, fma(q, y.hi, -x.hi) - x.lo); }

INLINE dword dw_div(dword x, dword y)
{
    real inverse = K(1.0) / y.hi;
    real q = x.hi * inverse;
    return make_dword(q, fma(-q, y.lo, fma(-q, y.hi, x.hi) + x.lo) * inverse);
}

/* x / y rounded, given 1 / y.hi to a few ulp. Over a positive y, a zero keeps its sign. The
   inverse is what is negated, since GCC 12 loses the sign of zero in a negated fma. */
INLINE real rounded_quotient(dword x, dword y, real inverse)
{
    real q = x.hi * inverse;
    return fma(overshoot(x, y, q), -inverse, q);
}

/* 1 / (2 x) in one step, for positive x well inside the normal range. It is exact at a power of
   two, and at most 1/8 too large between. */
INLINE real crude_half_inverse(real x) { return from_bits(POW2_BITS(0) + POW2_BITS(-1) - bits(x)); }

/* 1 / (2 x) to 2^-8.6, for positive x well inside the normal range, without a division. Negating
   the bits negates the logarithm, which gives a seed within 5.1%; one Newton step squares that. */
INLINE real rough_half_inverse(real x)
{
    word seed = W(PICK(0x7ef311c7, 0x7fde6238da3c2118)) - bits(x);
    return from_bits(seed - BIT(FRACTION)) * fma(-x, from_bits(seed), K(2.0));
}

/* The square root of x > 0, to about u / 256: the low word is only as good as the inverse. */
INLINE dword dw_sqrt(dword x)
{
    real root = sqrt(x.hi);
    return make_dword(root, (fma(-root, root, x.hi) + x.lo) * rough_half_inverse(root));
}
