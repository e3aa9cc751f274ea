/* e^x - e^-x and e^x + e^-x as double words, for results that multiply them, with
   0 <= x <= EXP_NORMAL. One reduction serves both
   terms, with powers S and T = 1/S:

       2 sinh x = (S - T) + S r + T r + (S fine_excess(r) - T fine_excess(-r)).

   Error: the first three terms are summed exactly. Each product in the bracket is under 1/160 of
   the result and has about five roundings, which makes 0.08 u with the fit. 2 cosh x has exp_core's
   0.07 u, and two roundings of a low word under 0.023 of it. So both are good to 0.12 u. */
#pragma once

#include "real/exp_core.h"

typedef struct {
    dword odd, even; /* 2 sinh x and 2 cosh x */
} twice_hyperbolic;

INLINE twice_hyperbolic twice_sinh_and_cosh(real x)
{
    exp_reduced up = exp_reduce(x), down = exp_mirror(up);
    exp_entry s = exp_lookup(up.k), t = exp_lookup(down.k);
    dword first = expm1_core(s, up, fast_two_sum(s.power, -t.power));
    dword odd = fast_two_fma(t.power, up.exact_r.hi, first.hi),
          even = fast_two_sum(s.power, t.power);
    odd.lo = fma(-t.power, exp_fine_excess(t, down), first.lo + odd.lo);
    even.lo = fma(s.power, exp_excess(s, up.r, up.square),
                  fma(t.power, exp_excess(t, down.r, down.square), even.lo));
    twice_hyperbolic twice = {odd, even};
    return twice;
}
