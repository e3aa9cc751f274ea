/* (a + ib) / (c + id) = ((ac + bd) + i (bc - ad)) / (c^2 + d^2).

   The numerators and the norm are double words, and one Newton correction rounds each quotient.

   Error: half an ulp and a few u^2 (u = 2^-p); up to 3/4 where a scaled result is rounded again
   into the subnormals. An exact zero has the sign that the textbook numerator has in IEEE
   arithmetic. */
#pragma once

#include "arith/dot.h"
#include "complex/classes.h"

/* Rare is whatever overflowed, was NaN, or came near to underflow, as a zero numerator does. */
INLINE cplx complex_div(cplx z, cplx w, mask *rare)
{
    dword norm = sum_of_squares(abs(w.re), abs(w.im));
    real inverse = K(1.0) / norm.hi;
    dword re = dw_dot(z.re, w.re, z.im, w.im), im = dw_dot(z.im, w.re, -z.re, w.im);
    cplx q = make_cplx(rounded_quotient(re, norm, inverse), rounded_quotient(im, norm, inverse));
    real least = min(min(abs(re.hi), abs(im.hi)), min(norm.hi, inverse));
    *rare = either(lt(least, DOT_SMALLEST), unordered(q.re, q.im));
    return q;
}

/* With a zero dividend or a NaN, the textbook numerator is right. A zero divisor is a pole. */
INLINE cplx complex_div_everyday(cplx z, cplx w, mask *known)
{
    mask by_zero = cplx_is_zero(w), of_zero = both(cplx_is_zero(z), cplx_is_finite(w));
    *known = either(either(by_zero, of_zero), either(cplx_is_nan(z), cplx_is_nan(w)));
    real pole = with_sign(INF, w.re);
    return make_cplx(canonical(choose(by_zero, pole * z.re, z.re * w.re + z.im * w.im)),
                     canonical(choose(by_zero, pole * z.im, z.im * w.re - z.re * w.im)));
}

INLINE real div_scaled_part(scaled above, scaled norm, real inverse)
{
    real q = with_sign(rounded_quotient(above.value, norm.value, inverse), above.value.hi);
    return scale(q, above.shift - norm.shift);
}

/* Annex G:
       infinite / finite = infinite    finite / infinite = 0    nonzero / 0 = infinite
   The direction is that of the textbook numerator, or of z when w is zero; a part in which that
   direction is zero is NaN. All else is NaN. */
INLINE cplx div_special(cplx z, cplx w)
{
    cplx u = direction_of(z), v = direction_of(w);
    real re = u.re * v.re + u.im * v.im, im = u.im * v.re - u.re * v.im;
    mask vanishes = both(cplx_is_finite(z), cplx_is_infinite(w)), by_zero = cplx_is_zero(w);
    real size = choose(cplx_is_finite(w), INF, QUIET_NAN), pole = with_sign(INF, w.re);
    re = choose(vanishes, with_sign(K(0.0), re), choose(by_zero, pole * z.re, size * re));
    im = choose(vanishes, with_sign(K(0.0), im), choose(by_zero, pole * z.im, size * im));
    return make_cplx(canonical(re), canonical(im));
}

INLINE cplx div_scaled(cplx z, cplx w)
{
    unpacked a = unpack(z.re), b = unpack(z.im), c = unpack(w.re), d = unpack(w.im);
    unpacked minus_a = {-a.significand, a.exponent};
    scaled norm = dot_of_unpacked(c, c, d, d);
    real inverse = K(1.0) / norm.value.hi;
    cplx q = make_cplx(div_scaled_part(dot_of_unpacked(a, c, b, d), norm, inverse),
                       div_scaled_part(dot_of_unpacked(b, c, minus_a, d), norm, inverse));

    mask special = either(invert(both(cplx_is_finite(z), cplx_is_finite(w))), cplx_is_zero(w));
    if (any(special))
        q = cplx_choose(special, div_special(z, w), q);
    return q;
}

/* Zero numerators are common, as when both operands are real. With tame parts the common
   path is right but for the sign of the zero, and the scaled path is not needed. */
RARE cplx complex_div_rare(cplx z, cplx w)
{
    mask ignored;
    cplx q = complex_div(z, w, &ignored);
    q = make_cplx(with_textbook_zero(q.re, z.re, w.re, z.im, w.im),
                  with_textbook_zero(q.im, z.im, w.re, -z.re, w.im));
    mask wild = either(invert(are_tame(z, w)), unordered(q.re, q.im));
    if (any(wild))
        q = cplx_choose(wild, div_scaled(z, w), q);
    return q;
}
