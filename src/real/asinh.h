/* asinh |x| = log(|x| + sqrt(1 + x^2)), with the root as a double word. Its low word is good to a
   fraction x^2 / 4 of itself, so the result keeps its relative accuracy as x gets small.

   Error: the root's low word is up to 1.5 u of it. It comes from a crude inverse, which is too
   large by (m - 1) (2 - m) / 2 of itself, where m is the root's significand. An error d in the root
   is d / (|x| + root) in the logarithm. That is nearly 0.1 u of the result from x = 0.5 to 1, and
   less on either side. dw_log adds 0.1 u. The roundings of the low words are a few u^2, which is
   under 0.003 u of a result above ASINH_LINEAR. Then comes the final half.

   Up to ASINH_LINEAR, x is within x^2 / 6 <= u/12 of the result. The rare path has log_core's error
   alone.

   Budget: 0.71 ulp. */
#pragma once

#include "real/asinh_core.h"
#include "real/early_exit.h"

/* Up to here it rounds to x. */
#define ASINH_LINEAR POW2(-DIGITS / 2 - 1)

INLINE real real_asinh(real x, mask *rare)
{
    *rare = beyond(x, ASINH_LOG_ONLY);
    if (exits_early(*rare))
        return x;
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
