/* z^n for a whole n, by repeated squaring in double words. If the power is representable, so are
   the factors on the way to it, and it comes out exact. Otherwise its error is the final half ulp
   and a few n u^2 (u = 2^-p) of its larger part. */
#pragma once

#include "arith/scaled.h"

/* With its larger part in [1, 2), z to this power, and its inverse, stay within 2^+-96. */
#define LARGEST_WHOLE_POWER 64

INLINE mask is_small_whole(cplx w)
{
    return both(is_zero(w.im),
                eq(nearest_whole(min(abs(w.re), WHOLE(LARGEST_WHOLE_POWER))), abs(w.re)));
}

typedef struct {
    dword re, im;
} dw_cplx;

INLINE dword dw_sum_of_products(dword a, dword c, dword b, dword d)
{
    dword sum = dw_add(dw_mul(a, c), dw_mul(b, d));
    return two_sum(sum.hi, sum.lo);
}

INLINE dw_cplx dw_cplx_mul(dw_cplx z, dw_cplx w)
{
    dw_cplx product = {dw_sum_of_products(z.re, w.re, dw_negate(z.im), w.im),
                       dw_sum_of_products(z.re, w.im, z.im, w.re)};
    return product;
}

/* For a finite z other than zero, and |n| <= LARGEST_WHOLE_POWER. A zero part is positive, but for
   an imaginary one that has the sign of z's. */
INLINE cplx whole_power(cplx z, real n)
{
    real e = unpack(max(abs(z.re), abs(z.im))).exponent, x = scale(z.re, -e),
         y = scale(abs(z.im), -e);
    dword norm = sum_of_squares(abs(x), y);
    mask inverted = lt(n, K(0.0));
    dw_cplx base = {dw_choose(inverted, normalised(dw_div(widen(x), norm)), widen(x)),
                    dw_choose(inverted, normalised(dw_div(widen(-y), norm)), widen(y))};
    dw_cplx power = {widen(K(1.0)), widen(K(0.0))};
    for (word left = bits(abs(n) + ROUNDER) & (2 * LARGEST_WHOLE_POWER - 1);; left = left >> 1) {
        dw_cplx product = dw_cplx_mul(power, base);
        power.re = dw_choose(has_bits(left, W(1)), product.re, power.re);
        power.im = dw_choose(has_bits(left, W(1)), product.im, power.im);
        if (!any(below(W(1), left)))
            break;
        base = dw_cplx_mul(base, base);
    }
    real shift = min(e * n, SHIFT_OF_INFINITY); /* any more would overflow a zero part too */
    return make_cplx(scale(power.re.hi + K(0.0), shift),
                     flip_sign(scale(power.im.hi + K(0.0), shift), z.im));
}
