/* What asin and acos share. Up to |x| = 1/2 the series is asin s = s + s z P(z), with s = |x| and
   z = s^2. Beyond, acos |x| = 2 asin s, with z = (1 - |x|) / 2, exact, and s = sqrt z a double
   word.

   Error, relative to asin s: s z P(z) is up to 1/22 of it, so each rounding in that term costs
   0.046 u. Up to 1/2 there are four, in z, P, s z and their product, and z counts 1.13 times:
   0.19 u. Beyond, z is exact, which leaves 0.14 u. There the low word of s is multiplied by a crude
   inverse, which is up to 1/8 too large, and not by the derivative 1 / sqrt(1 - z), which is up to
   1.155. The difference of those factors times half an ulp of s is at most 0.09 u. The fit adds
   0.083 u in f32 and 0.009 u in f64. So the core is good to 0.32 u in f32, and 0.24 u in f64. */
#pragma once

#include "arith/polynomial.h"
#include "arith/tiny.h"
#include "real/quarter_turns.h"

// sollya: fit(asin(x), x, degrees(3, pick(11, 27), 2), [0; 1/2])
TABLE asin_poly[] = {
#if F32
    /* relative error 2^-27.6 */
    0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f,
#else
    /* relative error 2^-59.8 */
    0x1.5555555555577p-3, 0x1.333333332e133p-4, 0x1.6db6db721247bp-5, 0x1.f1c71a95002f6p-6,
    0x1.6e8bdedebfb72p-6, 0x1.1c49f077d2818p-6, 0x1.ca1f8af264013p-7, 0x1.75859da822552p-7,
    0x1.613c1e9096db8p-7, 0x1.e5fbe63872ca6p-9, 0x1.639a8a1bbdd02p-6, -0x1.57fad21f83513p-6,
    0x1.0b45ea63b1699p-5,
#endif
};

INLINE mask asin_is_far(real x) { return gt(abs(x), K(0.5)); }

/* asin s, for |x| <= 1; NaN otherwise. */
INLINE dword asin_core(real x)
{
    mask far = asin_is_far(x);
    real gap = fma(abs(x), K(-0.5), K(0.5)), z = choose(far, gap, flushed_square(x, 3));
    real root = sqrt(gap), s = choose(far, root, abs(x));
    real lo = choose(far, fma(-root, root, gap) * crude_half_inverse(root), K(0.0));
    return make_dword(s, fma(s * z, split_polynomial(z, floored_square(z), asin_poly), lo));
}
