/* atan |x|, which above 1 is pi/2 + atan(-1 / |x|). Error: the core's 0.12 ulp and the final half.
 */
#pragma once

#include "real/atan_core.h"

INLINE real real_atan(real x)
{
    /* From here on it rounds to pi/2, and much further on 1 / x^3 would be subnormal. */
    real size = min(POW2(DIGITS + 6), abs(x));
    mask steep = gt(size, K(1.0));
    dword y =
        atan_core(choose(steep, K(1.0), K(0.0)), choose(steep, K(-1.0), size), max(K(1.0), size));
    return canonical(flip_sign(rounded(y), x));
}
