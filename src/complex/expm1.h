/* e^(x + iy) - 1 = (m cos y + v) + i e^x sin y, with m = e^x - 1 and v = cos y - 1.

   The real part cancels along the curve e^x cos y = 1. Beside it, that part is -e^x times the gap
   e^-x - cos y, from exp_gap.h. Special values are those of exp, less 1.

   Error of the real part: away from the curve, m has expm1_core's 0.08 u, and v has fine_phasor.h's
   0.06 u. Nearer to it their absolute errors count. Those are 0.0013 u e^x in m, which counts cos y
   times, and 0.0008 u in the cosine, which counts e^x times, and the low terms have five roundings
   of their own. The result is kept where it is at least |v| / 2, or e^x / 256. Along the edge of
   that region, half an ulp of each intermediate value adds up to 0.31 ulp at most, near
   0.455 + 0.878i: 0.09 from the cosine, 0.13 from m and 0.09 from the low terms. That maximum was
   located numerically.

   Inside the edge, the gap is good to 0.1 u under exp_gap.h's assumption, e^x to 0.093 u, and their
   product adds 0.045 u. Near the origin, x - y^2 / 2 is rounded once. So the real part has under
   0.35 ulp and the final half, and a subnormal one under 0.85 / 2 + 0.5.

   The imaginary part has exp_core's 0.07 u, the sine's 0.06 u and under 0.08 u from the product.
   But the rare path takes it from exp, as it does the real part beyond POLAR_LARGE, so exp.h's sum
   is the largest.

   Budget: 0.96 ulp. */
#pragma once

#include "complex/exp.h"
#include "complex/fine_phasor.h"
#include "real/exp_gap.h"

INLINE cplx expm1_of(real x, fine_phasor p, mask *doubt)
{
    exp_reduced at = exp_reduce(x);
    exp_entry s = exp_lookup(at.k);
    dword m = expm1_core(s, at, two_sum(s.power, K(-1.0)));
    dword size = fast_two_fma(s.power, at.exact_r.hi + exp_fine_excess(s, at), s.power);
    dword cosine = cosine_plus(p, K(-0.0)), v = cosine_plus(p, K(-1.0));

    dword product = two_product(m.hi, cosine.hi);
    product.lo = fma(m.lo, rounded(cosine), fma(m.hi, cosine.lo, product.lo));
    real re = rounded(dw_add(product, v));
    *doubt = lt(abs(re), min(K(-0.5) * v.hi, POW2(-8) * s.power));
    return make_cplx(re, leg(size, p.sine));
}

INLINE cplx complex_expm1(cplx z, mask *rare)
{
    cplx w = expm1_of(z.re, moderate_fine_phasor(z.im), rare);
    *rare = either(*rare, either(beyond(z.re, POLAR_LARGE), angle_is_rare(z.im)));
    return w;
}

INLINE cplx complex_expm1_everyday(cplx z, mask *known)
{
    cplx w = exp_at_limits(z, known);
    return make_cplx(canonical(w.re - K(1.0)), w.im);
}

/* Where both parts are tiny, the real part is x - y^2 / 2. If that is exactly zero, the next terms
   come to -x^2 / 3. */
INLINE real expm1_near_origin(real x, real y)
{
    unpacked parts = unpack(x);
    dword third = dw_div(widen(parts.significand), widen(K(-3.0)));
    real next = scale(rounded_product(third, widen(parts.significand)), K(2.0) * parts.exponent);
    y = choose(is_tiny(abs(y), EMIN + 1), POW2(EMIN + 1), y); /* so that its half is exact */
    real lifted = y * POW2(DIGITS);
    mask vanishes = is_zero(fma(K(-0.5) * lifted, lifted, x * POW2(2 * DIGITS)));
    return choose(both(vanishes, gt(x, K(0.0))), next, fma(K(-0.5) * y, y, x));
}

RARE cplx complex_expm1_rare(cplx z)
{
    cplx w = complex_exp_rare(z);
    mask doubt, tiny = lt(abs(z.im), POW2(POLAR_TINY));
    mask far = either(beyond(z.re, POLAR_LARGE), invert(is_finite(z.im)));
    real x = zero_where(far, z.re), y = zero_where(either(far, tiny), z.im);
    real re = expm1_of(x, any_fine_phasor(y), &doubt).re;
    if (any(doubt)) {
        scaled gap = exp_less_cosine(doubt, -x, y);
        exp_reduced at = exp_reduce(x);
        real product = rounded_product(exp_core(at.k, at.r), dw_negate(gap.value));
        re = choose(doubt, scale(product, gap.shift), re);
    }
    mask near_origin = both(tiny, lt(abs(z.re), POW2(POLAR_TINY)));
    if (any(near_origin))
        re = choose(near_origin, expm1_near_origin(z.re, z.im), re);
    return make_cplx(choose(far, canonical(w.re - K(1.0)), re), w.im);
}
