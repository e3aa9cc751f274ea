/* log(1 + x), with 1 + x as a double word. Above 2^p its low word may be off by 1, which no longer
   shows.

   Error: dw_log's 0.1 ulp and the final half. For |x| near u the low word is as large as the
   result. Its rounding then adds up to a quarter, and the polynomial's roundings nothing.

   Budget: 0.76 ulp. */
#pragma once

#include "real/log_core.h"

INLINE real real_log1p(real x, mask *rare)
{
    dword sum = fast_two_sum(K(1.0), x);
    *rare = outside(sum.hi, EMIN, EMAX - 1);
    return with_sign(rounded(dw_log(sum)), x);
}

INLINE real real_log1p_everyday(real x, mask *known) { return log_everyday(K(1.0) + x, known); }

RARE real real_log1p_rare(real x) { return log_special(K(1.0) + x, rounded(log_core(bits(x)))); }
