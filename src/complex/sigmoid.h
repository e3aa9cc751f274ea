/* 1 / (1 + e^-z). With t = e^-|x|, m = t - 1 and V = 1 + cos y, it is

       (N + i t sin y) / (m^2 + 2 t V),

   where N is t V - m for x >= 0, and t (t + cos y) for x < 0. Only that last sum cancels, and
   beside the curve where it vanishes it comes from exp_gap.h. Far out the result is e^z, or 1 with
   the imaginary part of -e^-z, and the special values follow from that.

   Error, relative to each value: m has expm1_core's 0.08 u, and t, which is summed in the same way,
   0.002 u. V and the sine have fine_phasor.h's 0.06 u. The denominator's terms are positive, so it
   has 0.16 u at most. So the imaginary part has 0.23 u, and for x >= 0 the real part has 0.24 u.

   For x < 0 the sum t + cos y is kept where it is at least V / 2, t / 2 or 2^-7. In the first case
   it is m + V, with |m| at most three times the sum and V twice, which makes 0.36 u. In the second
   the errors are far smaller, and in the third the absolute ones of 0.0013 u and 0.001 u make
   0.3 u. Where the terms cancel so far, 2 t V leads the denominator, which then has 0.07 u. Where
   they do not, the sum has 0.22 u at most. Smaller sums are good to 0.1 u under exp_gap.h's
   assumption. So a part has at most 0.43 ulp and the final half.

   A subnormal part that is proportional to a tiny y is rounded again: 0.73 / 2 + 0.5. Far out, the
   result is within e^-48 of one from exp, so exp.h's sum is the largest.

   Budget: 0.96 ulp. */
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

/* Far from the imaginary axis it is e^z on the left, and 1 - e^-z on the right. */
INLINE cplx sigmoid_from_exp(cplx w, real x)
{
    return make_cplx(choose(both(gt(x, K(0.0)), invert(is_nan(w.re))), K(1.0), w.re), w.im);
}

INLINE cplx complex_sigmoid_everyday(cplx z, mask *known)
{
    return sigmoid_from_exp(exp_at_limits(make_cplx(-abs(z.re), z.im), known), z.re);
}

/* The imaginary part is proportional to a tiny y. */
RARE cplx complex_sigmoid_rare(cplx z)
{
    mask far = either(beyond(z.re, POLAR_LARGE), invert(is_finite(z.im)));
    cplx w = z;
    if (any(far))
        w = sigmoid_from_exp(complex_exp_rare(make_cplx(-abs(z.re), z.im)), z.re);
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
