/* Ways for a tiny argument to make no subnormal intermediate values, which are slow on many CPUs.
   Each one changes only terms that are far smaller than the result's last place. */
#pragma once

#include "lanes/lanes.h"

/* x^2, less a floor that keeps it normal, for a term that is added to 1. This costs nothing. The
   floor is negative because an exact square that lies halfway always rounds down. */
INLINE real floored_square(real x) { return fma(x, x, -POW2(EMIN + DIGITS + 2)); }

/* a b, or zero where that is under about 2^least. */
INLINE real flushed_product(real a, real b, int least)
{
    return fma(a, b, -POW2(least + DIGITS + 1)) + POW2(least + DIGITS + 1);
}

/* x^2, or zero where x^n is near to underflow. */
INLINE real flushed_square(real x, int n) { return flushed_product(x, x, 2 * (EMIN + 4) / n); }

/* x, moved by up to 2^-(p + 7), for an exponent or another argument whose absolute error is what
   counts. It is then zero or above 2^-(2p + 9) in size. */
INLINE real off_zero(real x) { return x + POW2(-DIGITS - 8); }

/* For a function that is never above its argument x >= 0, and rounds to it when it is tiny,
   at_most(f(at_least_linear(x)), x) is f(x). So a GPU, whose subnormals are quick, skips both. */
#ifdef LB_SLOW_SUBNORMALS
INLINE real at_least_linear(real x) { return max(POW2(-DIGITS - 7), x); }
INLINE real at_most(real y, real x) { return min(x, y); }
#else
INLINE real at_least_linear(real x) { return x; }
INLINE real at_most(real y, real x)
{
    (void)x;
    return y;
}
#endif
