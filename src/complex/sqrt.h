/* The square root of x + iy. That of |x| + i|y| has the same parts, exchanged if x < 0.

   Error: sqrt_core.h's 0.02 ulp and the final half. The rare path scales by powers of two, and a
   subnormal part is rounded again: 0.52 / 2 + 0.5.

   Budget: 0.76 ulp. */
#pragma once

#include "arith/scaled.h"
#include "complex/classes.h"
#include "complex/sqrt_core.h"
#include "real/early_exit.h"

/* With the larger part between this and its inverse, and y no smaller, no low word underflows. */
#define SQRT_TINY (EMIN / 2 + 8)

INLINE cplx sqrt_arranged(real larger, real smaller, cplx z)
{
    mask left = lt(z.re, K(0.0));
    return make_cplx(choose(left, smaller, larger), flip_sign(choose(left, larger, smaller), z.im));
}

INLINE cplx complex_sqrt(cplx z, mask *rare)
{
    real x = abs(z.re), y = abs(z.im);
    *rare = either(outside(x + y, SQRT_TINY, -SQRT_TINY), is_tiny(y, SQRT_TINY));
    if (exits_early(*rare))
        return z;
    root_parts root = root_of_twice(widen(K(0.5) * x), K(0.5) * y);
    return sqrt_arranged(rounded(root.larger), rounded(root.smaller), z);
}

/* Annex G:
       sqrt(x + i inf) = inf + i inf, even for NaN     sqrt(0) = 0
       sqrt(inf + iy) = inf + i0      sqrt(inf + i NaN) = inf + i NaN, and exchanged for -inf
   With any other NaN, both parts are NaN. */
INLINE cplx complex_sqrt_everyday(cplx z, mask *known)
{
    *known = either(cplx_is_zero(z), invert(cplx_is_finite(z)));
    real zero_or_none = choose(unordered(z.re, z.im), QUIET_NAN, K(0.0));
    cplx w = sqrt_arranged(choose(cplx_is_infinite(z), INF, zero_or_none),
                           choose(is_infinite(z.im), INF, zero_or_none),
                           make_cplx(z.re, canonical(z.im)));
    return make_cplx(w.re, canonical(w.im));
}

/* Divides z by a power of 4. The smaller part of the root is proportional to a tiny y. */
RARE cplx complex_sqrt_rare(cplx z)
{
    real x = abs(z.re), y = abs(z.im);
    real k = nearest_whole(K(0.5) * unpack(max(x, y)).exponent), drop = k + k + K(1.0);
    scaled b = lift(y, drop, SQRT_TINY);
    root_parts root = root_of_twice(widen(scale(x, -drop)), b.value.hi);
    real larger = scale(rounded(root.larger), k),
         smaller = scale(rounded(root.smaller), k + b.shift);

    mask known;
    cplx limit = complex_sqrt_everyday(z, &known);
    return cplx_choose(known, limit, sqrt_arranged(larger, smaller, z));
}
