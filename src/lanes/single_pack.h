/* The arithmetic of packs.h where a pack is one number: in scalar C, OpenCL and CUDA. */
#pragma once

#include "lanes/lanes.h"

typedef cplx pack;
typedef real weight;
typedef cplx multiplier;

INLINE weight weight_of(scalar c) { return splat(c); }
INLINE pack pack_of(scalar re, scalar im) { return make_cplx(splat(re), splat(im)); }
INLINE pack pack_add(pack a, pack b) { return make_cplx(a.re + b.re, a.im + b.im); }
INLINE pack pack_sub(pack a, pack b) { return make_cplx(a.re - b.re, a.im - b.im); }
INLINE pack pack_div(pack a, weight c) { return make_cplx(a.re / c, a.im / c); }
INLINE pack pack_canonical(pack a) { return make_cplx(canonical(a.re), canonical(a.im)); }
INLINE pack pack_conj(pack a) { return make_cplx(a.re, -a.im); }
INLINE pack times_i(pack a) { return make_cplx(-a.im, a.re); }

INLINE pack plus_i(pack a, pack b) { return make_cplx(a.re - b.im, a.im + b.re); }
INLINE pack minus_i(pack a, pack b) { return make_cplx(a.re + b.im, a.im - b.re); }

INLINE pack pack_fma_parts(pack a, pack b, pack c)
{
    return make_cplx(fma(a.re, b.re, c.re), fma(a.im, b.im, c.im));
}

INLINE pack pack_fma(pack a, weight c, pack b) { return pack_fma_parts(a, make_cplx(c, c), b); }

INLINE pack pack_times(pack a, multiplier w)
{
    return make_cplx(fma(a.re, w.re, -(a.im * w.im)), fma(a.im, w.re, a.re * w.im));
}
