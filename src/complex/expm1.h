/* e^(x + iy) - 1 = (m cos y + (cos y - 1)) + i e^x sin y, with m = e^x - 1.

   Error: the imaginary part is exp's. The real part cancels along e^x cos y = 1, so its error is
   under an ulp only of the larger part: each of its terms is under 2 |e^z - 1| and good to 0.3 u
   of that (u = 2^-p). Special values are those of exp, less 1. */
#pragma once

#include "complex/exp.h"

INLINE real expm1_real_part(real x, dword cosine)
{
    dword m = dw_expm1(x);
    dword versine = dw_plus_low(fast_two_sum(K(-1.0), cosine.hi), cosine.lo);
    return rounded(dw_add(dw_mul(m, cosine), versine));
}

INLINE cplx complex_expm1(cplx z, mask *rare)
{
    return make_cplx(expm1_real_part(z.re, moderate_phasor(z.im).cosine), complex_exp(z, rare).im);
}

INLINE cplx complex_expm1_everyday(cplx z, mask *known) { return complex_exp_everyday(z, known); }

RARE cplx complex_expm1_rare(cplx z)
{
    cplx w = complex_exp_rare(z);
    mask tiny = lt(abs(z.im), POW2(POLAR_TINY));
    dword cosine = dw_choose(tiny, make_dword(K(1.0), K(-0.5) * z.im * z.im),
                             any_phasor(widen(z.im)).at.cosine);
    mask far = either(beyond(z.re, POLAR_LARGE), invert(is_finite(z.im)));
    return make_cplx(choose(far, canonical(w.re - K(1.0)), expm1_real_part(z.re, cosine)), w.im);
}
