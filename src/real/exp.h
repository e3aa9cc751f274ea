/* e^x. In f32 it is 2^k P(r), with x = k log 2 + r, since two more terms cost less than a table.

   Error in f32: 0.18 ulp from rounding r, 0.21 from P's inner steps, 0.07 from the fit, and the
   final half. In f64, and on the rare path: exp_core's 0.07 ulp and the final half. A subnormal
   result is rounded again: 0.57 / 2 + 0.5. The proof in f64 is a little closer than that sum.

   Budget: 0.96 ulp in f32, 0.78 ulp in f64. */
#pragma once

#include "real/exp_core.h"

#if F32
// sollya f32: 1 .: fit(exp(x), 1, degrees(1, 6, 1), [-0.3466; 0.34661])
TABLE exp_octave_poly[] = {
    /* relative error 2^-27.9 */
    0x1p0f, 0x1p0f, 0x1.fffff8p-2f, 0x1.55548cp-3f, 0x1.555b82p-5f, 0x1.123cf8p-7f, 0x1.686a54p-10f,
};

INLINE real exp_normal(real x)
{
    real k;
    exp_reduced at = exp_reduce_octaves(x, 0, &k);
    return scale_normal(polynomial(at.r, exp_octave_poly), k, at.k);
}
#else
INLINE real exp_normal(real x)
{
    exp_reduced at = exp_reduce(x);
    return exp_rounded(at.k, at.r);
}
#endif

INLINE real real_exp(real x, mask *rare)
{
    *rare = beyond(x, EXP_NORMAL);
    return exp_normal(x);
}

INLINE real real_exp_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return zero_or_infinity(x);
}

RARE real real_exp_rare(real x) { return exp_anywhere(x, 0); }
