/* Polynomials, from a table of coefficients in rising order of degree. */
#pragma once

#include "arith/dword.h"

#define COUNT(table) ((int)(sizeof(table) / sizeof((table)[0])))

/* c[0] + c[step] x + c[2 step] x^2 + ..., over the first `count` entries, by Horner's rule. */
INLINE real horner(real x, LB_TABLE_SPACE const scalar *c, int count, int step)
{
    int last = (count - 1) / step * step;
    real sum = splat(c[last]);
    UNROLL
    for (int i = last - step; i >= 0; i -= step)
        sum = fma(sum, x, splat(c[i]));
    return sum;
}

#define polynomial(x, c) horner(x, c, COUNT(c), 1)

/* The same value from two chains in x^2, for half the latency. The constant term is added last,
   so the rounding error is Horner's. */
#define split_polynomial(x, x_squared, c)                   \
    fma(fma(horner(x_squared, (c) + 2, COUNT(c) - 2, 2), x, \
            horner(x_squared, (c) + 1, COUNT(c) - 1, 2)),   \
        x, splat((c)[0]))

/* Horner's rule, with the last `heads` steps in double words. Their coefficients come first in the
   table, as two words each. Each of those steps must meet fast_two_fma's condition. */
INLINE dword dw_horner(dword x, LB_TABLE_SPACE const scalar *c, int count, int heads)
{
    const int rest = 2 * heads;
    dword sum = widen(horner(x.hi, c + rest, count - rest, 1));
    UNROLL
    for (int i = rest - 2; i >= 0; i -= 2) {
        dword next = fast_two_fma(x.hi, sum.hi, splat(c[i]));
        sum = make_dword(next.hi, fma(x.hi, sum.lo, fma(x.lo, sum.hi, next.lo + splat(c[i + 1]))));
    }
    return sum;
}

#define dw_polynomial(x, c, heads) dw_horner(x, c, COUNT(c), heads)
