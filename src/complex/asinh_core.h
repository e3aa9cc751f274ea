/* What asinh, asin, acos and acosh share. With x, y >= 0, let asinh(y + ix) = u + iv. From
   y = sinh u cos v and x = cosh u sin v,

       (sinh u + i cos v)^2 = t + 2iy,    t = x^2 + y^2 - 1.

   One complex square root therefore gives sinh u and cos v. Then u = asinh(sinh u), and v is the
   angle of the point (cosh u cos v, x).

   Only t cancels, and it is a double word that is exact enough beside |t + 2iy| even at x = 1.

   Error, in units of 2^-p of each value: the low words that are rounded in t are under both
   2^(1 - p) and (1 - x)^2 + y^2, so t is good to 0.001 of |t + 2iy|. The root leaves sinh u and
   cos v good to 0.02 each. u is relatively no more sensitive than sinh u, and fine_asinh.h adds
   0.17, which makes 0.19.

   The side cosh u cos v is good to 0.045, and an angle is relatively no more sensitive than its
   side. atan_core.h has 0.14, and 0.07 more since that side's low word is up to 7 units of it. So v
   is good to 0.26. Each part has the final half too.

   Bringing a point into range changes a part by 0.03 at most, at a branch point, where the angle's
   series does not show. A subnormal part is proportional to a tiny one of z, so that no series
   shows in it, and it has only the root's 0.045. It is rounded again: 0.545 / 2 + 0.5 = 0.773
   ulp. */
#pragma once

#include "complex/fine_asinh.h"
#include "complex/inverse_range.h"
#include "complex/sqrt_core.h"
#include "real/atan_core.h"

typedef struct {
    dword sinh_u, u_by_log;
    dword adjacent; /* cosh u cos v */
} asinh_parts;

INLINE asinh_parts asinh_quadrant(real y, real x)
{
    dword norm = sum_of_squares(x, y);
    dword t = normalised(dw_plus_low(fast_two_sum(K(-1.0), norm.hi), norm.lo));
    root_parts root = root_of_twice(dw_rescaled(t, with_sign(K(0.5), t.hi)), y);
    mask inside = lt(t.hi, K(0.0));
    dword sinh_u = dw_choose(inside, root.smaller, root.larger);
    dword cos_v = dw_choose(inside, root.larger, root.smaller), cosh_u = cosh_from_sinh(sinh_u);
    asinh_parts w = {sinh_u, asinh_by_log(sinh_u, cosh_u), dw_mul(cosh_u, cos_v)};
    return w;
}

INLINE real asinh_u(asinh_parts w) { return asinh_core(w.sinh_u, w.u_by_log); }

/* u, from the parts of the point brought into range. Dividing a huge z by 2^drop took drop log 2
   from it. It is proportional to a tiny y when x < 1, to its square root when x = 1, and
   independent of it beyond. */
INLINE real any_asinh_u(asinh_parts w, ranged in, real x)
{
    w.u_by_log = dw_add(w.u_by_log, log_of_two_to(in.drop));
    return scale(asinh_u(w), in.lift_y * by_side(x, K(-1.0), K(-0.5), K(0.0)));
}

/* u where z is not finite, by Annex G. */
INLINE real asinh_u_at_infinity(cplx z) { return choose(cplx_is_infinite(z), INF, QUIET_NAN); }

/* v in quarter turns where x or y is not finite, by Annex G: 0 if x is 0, even beside a NaN. */
INLINE real asinh_quarters_at_infinity(real y, real x)
{
    real quarters = choose(lt(x, INF), K(0.0), choose(lt(y, INF), K(1.0), K(0.5)));
    return choose(both(unordered(x, y), invert(is_zero(x))), QUIET_NAN, quarters);
}
