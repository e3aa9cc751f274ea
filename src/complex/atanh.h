/* atanh(x + iy) for x, y >= 0:

       log(1 + q) / 4 + i atan2(2y, t) / 2,    q = 4x / ((1 - x)^2 + y^2),    t = 1 - x^2 - y^2.

   Only t cancels, and it is a double word that is exact enough beside |t + 2iy| even at x = 1.

   Error: q is a quotient of sums of positive terms, good to a few u^2. The real part has dw_log's
   0.1 u, and up to 0.01 u from holding a small q as 1 + q. Under LOG_NEAR_ONE it has only the
   missing q^2 / 3, which is 0.006 u. The low words that are rounded in t are under both 2u and
   (1 - x)^2 + y^2, so t is good to 0.001 u of |t + 2iy|. The imaginary part then has atan_core.h's
   0.14 u, and 0.01 u for t's low word. Each has the final half too.

   A subnormal part is proportional to a tiny one of z, or to 1 / |z|^2, so neither series shows in
   it. It is rounded again: 0.51 / 2 + 0.5.

   Budget: 0.76 ulp. */
#pragma once

#include "complex/inverse_range.h"
#include "real/atan_core.h"
#include "real/log_core.h"

typedef struct {
    dword four_re;
    real im;
} atanh_parts;

INLINE atanh_parts atanh_quadrant(real x, real y)
{
    dword q = dw_div(widen(K(4.0) * x), dw_norm(two_sum(K(1.0), -x), y));
    dword by_log = dw_log(dw_plus_low(fast_two_sum(K(1.0), q.hi), q.lo));
    dword norm = sum_of_squares(x, y);
    dword t = normalised(dw_plus_low(two_sum(K(1.0), -norm.hi), -norm.lo));
    atanh_parts w = {dw_choose(lt(q.hi, LOG_NEAR_ONE), log_near_one(q, q.hi), by_log),
                     K(0.5) * rounded(dw_angle(widen(y + y), t))};
    return w;
}

INLINE cplx complex_atanh(cplx z, mask *rare)
{
    real x = abs(z.re), y = abs(z.im);
    *rare = inverse_is_rare(x, y);
    if (exits_early(*rare))
        return z;
    atanh_parts w = atanh_quadrant(x, y);
    return make_cplx(rounded(w.four_re) * with_sign(K(0.25), z.re), flip_sign(w.im, z.im));
}

/* Annex G:
       atanh(infinity) = 0 + i pi/2    atanh(0 + i NaN) = 0 + i NaN
   and with any other NaN a part is NaN, as the imaginary part of atanh(inf + i NaN) is. The limit
   at infinity is reached where x / y^2 is under a quarter of the least subnormal, for a large y. */
INLINE cplx complex_atanh_everyday(cplx z, mask *known)
{
    real x = abs(z.re), y = abs(z.im);
    word root_of_x = (bits(x) >> 1) + (POW2_BITS(0) >> 1); /* no more than 7% too large */
    mask far =
        both(both(gt(y, POW2(INVERSE_HUGE)), is_finite(x)),
             below(root_of_x + (POW2_BITS((DIGITS - EMIN) / 2 + 2) - POW2_BITS(0)), bits(y)));
    mask infinite = either(far, cplx_is_infinite(z));
    *known = either(either(far, is_near_origin(z)), invert(cplx_is_finite(z)));
    real re = choose(either(infinite, is_zero(x)), K(0.0), QUIET_NAN);
    real im = choose(both(infinite, invert(is_nan(y))), quarter_turns(K(1.0)), QUIET_NAN);
    return cplx_choose(is_near_origin(z), z, mirrored(make_cplx(re, im), z));
}

/* The real part is proportional to a tiny x, and for a huge z it is x / |z|^2; at x = 1 it is
   log(2 / y) / 2. The imaginary part is proportional to a tiny y when x < 1 and z is not huge.
   By Annex G, atanh(1) = inf. */
RARE cplx complex_atanh_rare(cplx z)
{
    real x = abs(z.re), y = abs(z.im);
    ranged in = into_range(x, y);
    atanh_parts w = atanh_quadrant(in.x_in, in.y_in);
    mask at_one = eq(x, K(1.0));
    dword lifted_away = dw_rescaled(log_of_two_to(choose(at_one, in.lift_y, K(0.0))), K(2.0));
    real re = scale(rounded(dw_add(w.four_re, lifted_away)), K(-2.0) - in.lift_x - in.drop);
    real im = scale(w.im, choose(lt(x, K(1.0)), -in.lift_y, K(0.0)));

    mask known, pole = both(at_one, is_zero(y));
    cplx limit = complex_atanh_everyday(z, &known);
    re = choose(pole, INF, zero_where(is_zero(x), re));
    return cplx_choose(known, limit,
                       make_cplx(flip_sign(re, z.re), flip_sign(zero_where(pole, im), z.im)));
}
