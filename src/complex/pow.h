/* z^w = e^(w log z), with the exponent as double words, or from multiwords where it is large. A
   small whole w is done by multiplying, and a real power of a z on an axis has a method of its own.
   Both are exact where the result is representable.

   Error: an error d in the exponent moves the result by |d z^w|, which is at most sqrt 2 |d| of its
   larger part. In f32, log z is good to 0.0015 u of its modulus: 0.001 u from fine_log.h, and the
   rest from the norm's low word beside z = 1. The angle is better than that. In f64 it is good to
   0.00012 u. The products add a few u^2, so up to POW_REACH |d| is under 0.2 u, which is 0.283 ulp.
   Beyond, multiwords give it to 2^-8 u.

   Then each part has exp_core's 0.07 u, 0.016 u from adding to r, and 0.023 u from the size's low
   word. The angle is moderate, so polar_core.h adds 0.15 u and 0.045 u. That is 0.59 ulp of the
   larger part, and the final half. A subnormal result has 1.09 / 2 + 0.5, which is less, and so
   have the other two methods, whose files say why.

   Budget: 1.1 ulp. */
#pragma once

#include "complex/axis_power.h"
#include "complex/fine_angle.h"
#include "complex/long_exponent.h"
#include "complex/polar_core.h"
#include "complex/sides.h"
#include "complex/whole_power.h"

/* The largest |w log z| for double words, and an angle that is within it beside POLAR_LARGE. */
#define POW_REACH K(PICK(128.0, 1024.0))
#define POW_ANGLE K(PICK(118.0, 829.0))

/* log(x + iy), for a norm that is well inside the normal range. */
INLINE dw_cplx fine_complex_log(real x, real y)
{
    dword norm = sum_of_squares(abs(x), abs(y));
    dword of_norm = dw_plus_low(fine_log(bits(norm.hi)), norm.lo / norm.hi);
    dw_cplx logarithm = {dw_rescaled(of_norm, K(0.5)), dw_flip_sign(fine_angle(abs(y), x), y)};
    return logarithm;
}

INLINE dw_cplx pow_exponent(dw_cplx logarithm, cplx w)
{
    dw_cplx product = {dw_add(dw_times(logarithm.re, w.re), dw_times(logarithm.im, -w.im)),
                       dw_add(dw_times(logarithm.im, w.re), dw_times(logarithm.re, w.im))};
    return product;
}

INLINE cplx complex_pow(cplx z, cplx w, mask *rare)
{
    dw_cplx e = pow_exponent(fine_complex_log(z.re, z.im), w);
    e.re = two_sum(e.re.hi, e.re.lo);
    e.im = two_sum(e.im.hi, e.im.lo);
    *rare = either(
        either(outside(abs(z.re) + abs(z.im), EMIN / 2 + 14, EMAX / 2 - 2), is_small_whole(w)),
        either(beyond(e.re.hi, POLAR_LARGE), beyond(e.im.hi, POW_ANGLE)));
    exp_reduced at = exp_reduce(e.re.hi);
    dword size = exp_core(at.k, at.r + e.re.lo);
    phasor p = phasor_of(angle_plus_low(reduce_moderate(e.im.hi), e.im.lo), K(1.0));
    cplx power = make_cplx(leg(size, p.cosine), leg(size, p.sine));

    /* A real power of a positive number has no angle, and is exact already where it can be. */
    mask turned = both(is_zero(w.im), either(is_zero(z.re), both(is_zero(z.im), lt(z.re, K(0.0)))));
    if (any(both(turned, invert(*rare))))
        return cplx_choose(turned, axis_power(z, w.re), power);
    return power;
}

/* z^0 is 1. A power of +0 + i0 is a zero or an infinity of no known direction, unless a part of w
   is zero. A NaN spreads to both parts, unless it meets a zero part of the logarithm or w is 1. */
INLINE cplx complex_pow_everyday(cplx z, cplx w, mask *known)
{
    mask on_axis = either(is_not_positive_finite(abs(w.re)), is_not_positive_finite(abs(w.im)));
    mask of_zero = both(below(bits(z.re) | bits(z.im), W(1)), invert(on_axis));
    mask near_axis =
        either(outside(abs(z.re), EMIN / 4, EMAX / 4), outside(abs(z.im), EMIN / 4, EMAX / 4));
    mask lost = either(both(cplx_is_nan(z), invert(eq(w.re, K(1.0)))),
                       both(is_nan(w.re), invert(near_axis)));
    *known = either(cplx_is_zero(w), either(of_zero, lost));

    cplx limit = cplx_choose(gt(w.re, K(0.0)), make_cplx(K(0.0), with_sign(K(0.0), -w.im)),
                             make_cplx(INF, QUIET_NAN));
    mask regular = both(cplx_is_finite(z), invert(cplx_is_zero(z)));
    cplx one = make_cplx(K(1.0), choose(regular, with_sign(K(0.0), z.im), K(0.0)));
    return cplx_choose(cplx_is_zero(w), one,
                       cplx_choose(of_zero, limit, make_cplx(QUIET_NAN, QUIET_NAN)));
}

/* a b, where zero times anything is zero. */
INLINE real annihilating(real a, real b)
{
    return choose(either(is_zero(a), is_zero(b)), K(0.0), a * b);
}

/* Whether w log z is beyond POW_REACH, and whether its real part is surely so low that the power
   vanishes. It is scaled down, so that nothing overflows. */
INLINE mask is_out_of_reach(real size, real turn, cplx w, mask *vanishes)
{
    real down = POW2(-12), a = w.re * down, b = w.im * down, reach = POW_REACH * down;
    real re = fma(size, a, -turn * b), im = fma(turn, a, size * b);
    *vanishes = lt(fma(abs(im), POW2(8 - DIGITS), re), -EXP_FAR * down);
    return gt(fma(re, re, im * im), reach * reach);
}

/* Where an argument is not finite or z is zero, the exponent is taken in plain arithmetic, and
   exp's special values follow. `regular` marks the other lanes, among those whose result is wanted.
 */
INLINE dw_cplx any_pow_exponent(cplx z, cplx w, mask regular)
{
    sides s = sides_of(widen(z.re), abs(z.im), EMIN);
    dw_cplx logarithm =
        fine_complex_log(s.x.hi, flip_sign(scale(s.y.value.hi, s.y.shift), canonical(z.im)));
    cplx estimate = make_cplx(logarithm.re.hi, logarithm.im.hi);
    logarithm.re = dw_add(logarithm.re, normalised(log_of_two_to(s.exponent)));
    logarithm.re.hi = log_modulus_special(z, logarithm.re.hi);
    logarithm.im.hi = choose(unordered(z.re, z.im), QUIET_NAN, logarithm.im.hi);

    dw_cplx e = pow_exponent(logarithm, w);
    dword re = two_sum(e.re.hi, e.re.lo), im = two_sum(e.im.hi, e.im.lo);
    real size = rounded(logarithm.re), turn = logarithm.im.hi;
    re = dw_choose(
        unordered(re.hi, re.lo),
        widen(annihilating(size, w.re) - saturated(annihilating(turn, w.im), POW2(EMAX))), re);
    im = dw_choose(unordered(im.hi, im.lo),
                   widen(annihilating(turn, w.re) + annihilating(size, w.im)), im);

    mask vanishes, far = both(regular, is_out_of_reach(size, turn, w, &vanishes));
    re.hi = choose(both(far, vanishes), -INF, re.hi);
    far = both(far, invert(vanishes));
    if (any(far)) {
        e = long_exponent(far, z, s.exponent, estimate, w);
        re = dw_choose(far, e.re, re);
        im = dw_choose(far, e.im, im);
    }
    dw_cplx exponent = {re, im};
    return exponent;
}

INLINE cplx any_pow(cplx z, cplx w, mask regular)
{
    dw_cplx e = any_pow_exponent(z, w, regular);
    scaled modulus = any_exp(e.re);
    return any_polar(modulus, modulus, is_nan(e.re.hi), e.im);
}

/* z^0 = 1 and z^1 = z for every z. */
RARE cplx complex_pow_rare(cplx z, cplx w)
{
    mask regular = both(both(cplx_is_finite(z), cplx_is_finite(w)), invert(cplx_is_zero(z)));
    mask whole = both(regular, is_small_whole(w));
    mask on_axis = both(both(regular, is_zero(w.im)), either(is_zero(z.re), is_zero(z.im)));
    mask other = invert(either(whole, on_axis));
    cplx power = z;
    if (any(both(on_axis, invert(whole))))
        power = axis_power(z, w.re);
    if (any(whole))
        power = cplx_choose(whole, whole_power(z, choose(whole, w.re, K(0.0))), power);
    if (any(other))
        power = cplx_choose(other, any_pow(z, w, both(regular, other)), power);
    mask first = both(eq(w.re, K(1.0)), is_zero(w.im));
    return cplx_choose(first, make_cplx(canonical(z.re), canonical(z.im)), power);
}
