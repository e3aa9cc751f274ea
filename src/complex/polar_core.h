/* a cos y + i b sin y, the form of exp, sinh, cosh, pow and polar.

   Error, relative to each value, with the reduced angle h + l: both series are worst at h = pi/4.
   In the cosine's, the roundings of z, z^2, C(z) and their product come to 0.09 u with the fit. It
   also takes l sin h as l h, which costs 0.11 |l|. As |l| is at most 0.51 u, the cosine is good to
   0.15 u. For that, a huge angle is normalised first.

   The sine's series has 0.02 u from its roundings, up to 0.04 u from its fit, and 0.023 |l|. That
   is 0.07 u. The reduction's own 0.03 u shows only in a tiny angle, where the series' errors do
   not.

   The low word of a or b is under 0.023 of it. leg rounds its product, and drops the product of the
   low words, which adds 0.045 u. So a part has 0.195 ulp, besides the error of a or b and the final
   half. The rare path only scales, but it rounds a subnormal part again. */
#pragma once

#include "arith/scaled.h"
#include "complex/classes.h"
#include "real/early_exit.h"
#include "real/exp_core.h"
#include "real/sincos_core.h"

/* With each part zero or above 2^POLAR_TINY, and |x| up to POLAR_LARGE, no result is near to
   underflow. Below 2^POLAR_TINY, x^2 is negligible even beside the least cos^2 y. */
#define POLAR_TINY PICK(-45, -120)
#define POLAR_LARGE K(PICK(48.0, 600.0))

/* From here on e^x / 2 times the least subnormal overflows. */
#define EXP_FAR K(PICK(194.0, 1456.0))

/* Whether x is NaN, or is finite beside an angle y that is not, so that e^z is NaN. */
INLINE mask has_no_value(cplx z)
{
    return both(invert(cplx_is_finite(z)), invert(is_infinite(z.re)));
}

/* Whether e^|x| cos y and e^|x| sin y overflow unless y is zero, with signs that need no phasor. */
INLINE mask is_far_along_axis(cplx z)
{
    return both(gt(abs(z.re), EXP_FAR), le(abs(z.im), K(1.5)));
}

/* size sin y for a size that is zero or infinite, given a y with the sine's sign. */
INLINE real far_sine(real size, real y) { return choose(is_zero(y), y, flip_sign(size, y)); }

typedef struct {
    dword cosine, sine; /* normalised */
} phasor;

/* The phasor of an angle, conjugated where `sign` has a minus sign. */
INLINE phasor phasor_of(angle a, real sign)
{
    dword c = normalised(fine_cos_core(a.r)), s = normalised(fine_sin_core(a.r));
    phasor p = {dw_flip_sign(dw_choose(is_odd_quadrant(a), s, c), half_turn_sign(a.quadrant + 1)),
                dw_flip_sign(dw_choose(is_odd_quadrant(a), c, s),
                             flip_sign(half_turn_sign(a.quadrant), sign))};
    return p;
}

INLINE phasor moderate_phasor(real y) { return phasor_of(reduce_moderate(abs(y)), y); }

INLINE mask angle_is_rare(real y)
{
    return either(beyond(y, ANGLE_MODERATE), is_tiny(abs(y), POLAR_TINY));
}

/* size t, rounded, for size >= 0. A zero has the sign of t. */
INLINE real leg(dword size, dword t) { return with_sign(rounded_product(size, t), t.hi); }

/* The rare cases. */

typedef struct {
    phasor at;
    real sine_shift;
} scaled_phasor;

INLINE angle angle_plus_low(angle a, real lo)
{
    a.r = two_sum(a.r.hi, a.r.lo + lo);
    return a;
}

/* For any y. Its low word counts only in the moderate range, and 1 stands in for what is not
 * finite. */
INLINE scaled_phasor any_phasor(dword y)
{
    real sign = canonical(y.hi);
    scaled size = lift(choose(is_finite(y.hi), abs(y.hi), K(1.0)), K(0.0), POLAR_TINY);
    real lo = choose(angle_is_rare(y.hi), K(0.0), flip_sign(y.lo, sign));
    angle a = reduce_moderate(size.value.hi);
    mask huge = gt(size.value.hi, ANGLE_MODERATE);
    if (any(huge))
        a = angle_choose(huge, reduce_rare(size.value.hi), a);
    scaled_phasor p = {phasor_of(angle_plus_low(a, lo), sign), size.shift};
    return p;
}

/* e^x for any x; 1 stands in for NaN. */
INLINE scaled any_exp(dword x)
{
    exp_reduced at = exp_reduce(choose(is_nan(x.hi), K(1.0), saturated(x.hi, EXP_FAR)));
    real limit = choose(gt(x.hi, K(0.0)), SHIFT_OF_INFINITY, SHIFT_OF_ZERO);
    real r = at.r + choose(beyond(x.hi, EXP_FAR), K(0.0), x.lo);
    return make_scaled(exp_core(at.k & 15, r), choose(is_infinite(x.hi), limit, exp_octave(at.k)));
}

/* For any a, b >= 0, which are `unknown` where they come from a NaN. Annex G's cases follow one
   rule: a product with an unknown factor, as cos y and sin y are unless y is finite, is NaN unless
   its other factor is zero; and an infinite a makes the real part infinite. */
INLINE cplx any_polar(scaled a, scaled b, mask unknown, dword y)
{
    scaled_phasor p = any_phasor(y);
    real re = scale(leg(a.value, p.at.cosine), a.shift);
    real im = scale(leg(b.value, p.at.sine), b.shift + p.sine_shift);
    mask re_known = either(is_finite(y.hi), either(stands_for_zero(a), stands_for_infinity(a)));
    mask im_known =
        either(both(invert(unknown), either(is_finite(y.hi), stands_for_zero(b))), is_zero(y.hi));
    return make_cplx(choose(both(invert(unknown), re_known), re, QUIET_NAN),
                     choose(im_known, im, QUIET_NAN));
}
