/* asinh |x| = log(|x| + sqrt(1 + x^2)), with the root as a double word. Its low word is good to a
   fraction x^2 / 4 of itself, so the result keeps its relative accuracy as x gets small.

   Error: the root's 0.06 ulp, the logarithm's 0.08 and the final half. */
#pragma once

#include "real/asinh_core.h"

/* Up to here it rounds to x. */
#define ASINH_LINEAR POW2(-DIGITS / 2 - 1)

INLINE real real_asinh(real x, mask *rare)
{
    *rare = beyond(x, ASINH_LOG_ONLY);
    real size = max(ASINH_LINEAR, abs(x)), square = fma(size, size, K(1.0)), root = sqrt(square);
    real residual = fma(-root, root, square) + fma(size, size, K(1.0) - square);
    dword sum = fast_two_sum(root, size);
    sum.lo = fma(residual, crude_half_inverse(root), sum.lo);
    return flip_sign(min(rounded(dw_log(sum)), abs(x)), x);
}

INLINE real real_asinh_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return canonical(x);
}

RARE real real_asinh_rare(real x) { return canonical(flip_sign(log_of_twice(abs(x)), x)); }
