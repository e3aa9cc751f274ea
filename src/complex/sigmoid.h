/* 1 / (1 + e^-z). With t = e^-|x|, m = t - 1 and V = 1 + cos y, it is

       (N + i t sin y) / (m^2 + 2 t V),

   where N is t V - m for x >= 0, and t (t + cos y) for x < 0. Only that last sum cancels, and
   beside the curve where it vanishes it comes from exp_gap.h. Far out the result is e^z, or 1 with
   the imaginary part of -e^-z, and the special values follow from that.

   Error, in u = 2^-p: m is good to 0.08, t, V and the sine to 0.06 each, and the sum to 0.1. That
   is under 0.35 ulp, and the final half. A subnormal result, or one from far out, has exp's 0.9. */
#pragma once

#include "complex/exp.h"
#include "complex/fine_phasor.h"
#include "real/exp_gap.h"

typedef struct {
    dword t, gap;       /* t + cos y */
    dword right, under; /* N for x >= 0, and the denominator */
    dword sine;
    mask doubt;
} sigmoid_terms;

INLINE sigmoid_terms sigmoid_terms_of(real x, fine_phasor p)
{
    exp_reduced at = exp_reduce(-abs(x));
    exp_entry s = exp_lookup(at.k);
    dword m = normalised(expm1_core(s, at, fast_two_sum(K(-1.0), s.power)));
    dword t = normalised(expm1_core(s, at, widen(s.power)));
    dword v = normalised(cosine_plus(p, K(1.0))), tv = dw_mul(t, v);

    mask near_pole = lt(v.hi, K(0.5));
    dword gap =
        dw_add(dw_choose(near_pole, m, t), dw_choose(near_pole, v, cosine_plus(p, K(-0.0))));
    real least = min(K(0.5) * min(v.hi, t.hi), POW2(-7));
    sigmoid_terms terms = {t,
                           normalised(gap),
                           dw_sorted_add(tv, dw_negate(m)),
                           dw_sorted_add(dw_square(m), dw_rescaled(tv, K(2.0))),
                           normalised(p.sine),
                           both(lt(x, K(0.0)), lt(abs(rounded(gap)), least))};
    return terms;
}

INLINE cplx sigmoid_from(real x, sigmoid_terms terms)
{
    dword above = dw_choose(lt(x, K(0.0)), dw_mul(terms.t, terms.gap), terms.right);
    real inverse = K(1.0) / terms.under.hi;
    real im = rounded_quotient(dw_mul(terms.t, terms.sine), terms.under, inverse);
    return make_cplx(rounded_quotient(above, terms.under, inverse), im);
}

INLINE cplx complex_sigmoid(cplx z, mask *rare)
{
    sigmoid_terms terms = sigmoid_terms_of(z.re, moderate_fine_phasor(abs(z.im)));
    *rare = either(terms.doubt, either(beyond(z.re, POLAR_LARGE), angle_is_rare(z.im)));
    cplx w = sigmoid_from(z.re, terms);
    return make_cplx(w.re, flip_sign(w.im, z.im));
}

INLINE cplx complex_sigmoid_everyday(cplx z, mask *known) { return complex_exp_everyday(z, known); }

/* The imaginary part is proportional to a tiny y. */
RARE cplx complex_sigmoid_rare(cplx z)
{
    mask far = either(beyond(z.re, POLAR_LARGE), invert(is_finite(z.im)));
    cplx w = z;
    if (any(far)) {
        w = complex_exp_rare(make_cplx(-abs(z.re), z.im));
        w.re = choose(both(gt(z.re, K(0.0)), invert(is_nan(w.re))), K(1.0), w.re);
    }
    if (!any(invert(far)))
        return w;

    real x = zero_where(far, z.re);
    scaled y = lift(zero_where(far, abs(z.im)), K(0.0), POLAR_TINY);
    sigmoid_terms terms = sigmoid_terms_of(x, any_fine_phasor(y.value.hi));
    scaled gap = make_scaled(terms.gap, K(0.0));
    if (any(terms.doubt))
        gap = scaled_choose(terms.doubt, exp_less_cosine(terms.doubt, x, y.value.hi), gap);
    terms.gap = gap.value;
    cplx near = sigmoid_from(x, terms);
    near = make_cplx(scale(near.re, gap.shift), flip_sign(scale(near.im, y.shift), z.im));
    return cplx_choose(far, w, near);
}
