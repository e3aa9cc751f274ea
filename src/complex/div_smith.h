/* Smith's division (CACM 5, 1962), by selects. With |d| <= |c| and r = d / c,

       (a + ib) / (c + id) = ((a + b r) + i (b - a r)) / (c + d r),

   and otherwise both operands are first multiplied by -i, which exchanges c and d.

   Domain: the larger part of each operand, and of the quotient, is in [2^(EMIN + p), 2^(EMAX - 1));
   the dividend may also be zero.

   Error, in ulps of the quotient's larger part M: r is off by at most u/2. Since |a| and |b| are at
   most M |c| (1 + |r|), and the denominator is c (1 + r^2), that costs (1 + 2|r|) / (2
   (1 + r^2)) <= 0.81 ulp through both of them. Rounding the numerator and the denominator adds 1
   each, which makes 2.81. The division adds 0.5, or 1 where those errors have carried the quotient
   into the next binade. In the domain, underflow does not show. The smaller part may cancel
   entirely.

   Budget: 3.82 ulp. */
#pragma once

#include "lanes/lanes.h"

INLINE cplx complex_div_smith(cplx z, cplx w)
{
    mask turn = lt(abs(w.re), abs(w.im));
    real a = choose(turn, z.im, z.re), b = choose(turn, -z.re, z.im);
    real c = choose(turn, w.im, w.re), d = choose(turn, -w.re, w.im);
    real r = d / c, under = fma(d, r, c);
    return make_cplx(canonical(fma(b, r, a) / under), canonical(fma(-a, r, b) / under));
}
