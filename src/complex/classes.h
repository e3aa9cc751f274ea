/* Annex G's kinds of complex value. One with an infinite part is an infinity, even if its other
   part is NaN. */
#pragma once

#include "lanes/lanes.h"

INLINE mask cplx_is_zero(cplx z) { return both(is_zero(z.re), is_zero(z.im)); }
INLINE mask cplx_is_finite(cplx z) { return both(is_finite(z.re), is_finite(z.im)); }
INLINE mask cplx_is_infinite(cplx z) { return either(is_infinite(z.re), is_infinite(z.im)); }
INLINE mask cplx_is_nan(cplx z) { return both(unordered(z.re, z.im), invert(cplx_is_infinite(z))); }

/* Whether z is so small that z^2 is under 2^-(2p + 7), and z itself is lost beside 1. */
INLINE mask is_near_origin(cplx z) { return lt(abs(z.re) + abs(z.im), POW2(-DIGITS - 4)); }

/* Where z is a NaN, a part of the result is NaN, or is a zero that comes from a zero part. */
INLINE real zero_or_nan(real x) { return choose(is_zero(x), x, QUIET_NAN); }

/* z if it is finite, and otherwise its direction, with parts 0 or 1 in size. A NaN has none. */
INLINE cplx direction_of(cplx z)
{
    cplx units = make_cplx(unit_if_infinite(z.re), unit_if_infinite(z.im));
    return cplx_choose(cplx_is_finite(z), z, units);
}

/* The parts of w, each negated where that of z has a minus sign. Any NaN counts as positive. */
INLINE cplx mirrored(cplx w, cplx z)
{
    return make_cplx(canonical(flip_sign(w.re, canonical(z.re))),
                     canonical(flip_sign(w.im, canonical(z.im))));
}

/* i conj z. For an odd f that commutes with conjugation, -i f(iz) = swapped(f(swapped(z))). */
INLINE cplx swapped(cplx z) { return make_cplx(z.im, z.re); }
