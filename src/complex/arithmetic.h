/* What works on each part by itself. neg and conj only flip sign bits, of a NaN too. */
#pragma once

#include "complex/classes.h"
#include "real/arithmetic.h"

INLINE cplx complex_add(cplx z, cplx w)
{
    return make_cplx(real_add(z.re, w.re), real_add(z.im, w.im));
}

INLINE cplx complex_sub(cplx z, cplx w)
{
    return make_cplx(real_sub(z.re, w.re), real_sub(z.im, w.im));
}

/* As in Annex G, a real operand has no imaginary part to meet an infinity. */
INLINE cplx complex_mul_real(cplx z, real x)
{
    return make_cplx(real_mul(z.re, x), real_mul(z.im, x));
}

INLINE cplx complex_div_real(cplx z, real x)
{
    return make_cplx(real_div(z.re, x), real_div(z.im, x));
}

INLINE cplx complex_conj(cplx z) { return make_cplx(z.re, flip_sign(z.im, K(-1.0))); }
INLINE cplx complex_neg(cplx z) { return make_cplx(flip_sign(z.re, K(-1.0)), complex_conj(z).im); }

INLINE cplx complex_proj(cplx z)
{
    cplx same = make_cplx(canonical(z.re), canonical(z.im));
    return cplx_choose(cplx_is_infinite(z), make_cplx(INF, with_sign(K(0.0), same.im)), same);
}
