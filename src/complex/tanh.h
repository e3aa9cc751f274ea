/* tanh(x + iy) for x >= 0. With E = e^(2x) and h = (E - 1) / 2 it is

       (h^2 + h + i E cos y sin y) / (h^2 + E cos^2 y),

   where no sum cancels. All of it is in double words, and one division serves both parts.

   Error: the double words add only a few u^2, so what counts are the relative errors of h, cos y
   and sin y. Let w be the share of E cos^2 y in the denominator. In the real part, the cosine's
   error counts 2w times, and h's at most once. In the imaginary part, those of the cosine and the
   sine count at most once each. There h's counts (1 - w) (1 + 1/E) times, which is above 1.05 only
   where the cosine is so small that the phasor has under 0.1 u in all. h has expm1_core's 0.08 u.

   polar_core.h gives 0.15 u for one of the phasor's parts and 0.07 u for the other. So the real
   part has 0.38 ulp and the imaginary one 0.31, besides the final half. A subnormal part is rounded
   again: 0.88 / 2 + 0.5.

   Budget: 0.94 ulp. */
#pragma once

#include "complex/polar_core.h"

/* Up to here h^2 is finite, and at the end of it the real part is 1. */
#define TANH_LARGE K(PICK(19.0, 169.0))
#define TANH_LAST_OCTAVE WHOLE(PICK(56, 490))

INLINE cplx tanh_core(exp_reduced twice_x, phasor p)
{
    exp_entry s = exp_lookup(twice_x.k);
    dword m = normalised(expm1_core(s, twice_x, fast_two_sum(s.power, K(-1.0))));
    dword h = dw_rescaled(m, K(0.5)), h2 = dw_square(h);
    dword e_cos = dw_mul(dw_sorted_add(m, widen(K(1.0))), p.cosine);
    dword under = dw_sorted_add(h2, dw_mul(e_cos, p.cosine)), im = dw_mul(e_cos, p.sine);
    real inverse = K(1.0) / under.hi;
    return make_cplx(rounded_quotient(dw_sorted_add(h2, h), under, inverse),
                     rounded_quotient(im, under, inverse));
}

INLINE cplx complex_tanh(cplx z, mask *rare)
{
    real x = abs(z.re);
    *rare = either(either(beyond(x, TANH_LARGE), is_tiny(x, POLAR_TINY)), angle_is_rare(z.im));
    if (exits_early(*rare))
        return z;
    cplx w = tanh_core(exp_reduce(x + x), moderate_phasor(z.im));
    return make_cplx(flip_sign(w.re, z.re), w.im);
}

INLINE cplx complex_tanh_everyday(cplx z, mask *known)
{
    mask far = is_far_along_axis(z), near = is_near_origin(z);
    *known = either(either(far, near), has_no_value(z));
    cplx w = cplx_choose(near, z, make_cplx(zero_or_nan(z.re), zero_or_nan(z.im)));
    return cplx_choose(far, make_cplx(flip_sign(K(1.0), z.re), flip_sign(K(0.0), z.im)), w);
}

/* Each part is proportional to that of z when it is tiny, and for a large x the imaginary part is
   proportional to 1 / E. Annex G: a zero part stays zero, and tanh(inf + iy) = 1 + i0 for every y.
   With any other NaN or infinite y, parts are NaN. */
RARE cplx complex_tanh_rare(cplx z)
{
    scaled x = lift(min(abs(z.re), K(0.5) * EXP_FAR), K(0.0), POLAR_TINY);
    exp_reduced at = exp_reduce(x.value.hi + x.value.hi);
    real drop = max(exp_octave(at.k) - TANH_LAST_OCTAVE, K(0.0));
    at.k = at.k - (bits(drop + ROUNDER) << 4);
    scaled_phasor p = any_phasor(widen(z.im));
    cplx w = tanh_core(at, p.at);

    mask known = either(both(is_finite(z.re), is_finite(z.im)), is_infinite(z.re));
    w = make_cplx(
        choose(either(known, is_zero(z.re)), scale(w.re, x.shift), QUIET_NAN),
        choose(either(known, is_zero(z.im)), scale(w.im, p.sine_shift - drop), QUIET_NAN));
    return mirrored(w, make_cplx(z.re, K(1.0)));
}
