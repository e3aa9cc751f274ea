/* A step of Adam (Kingma and Ba) for one weight w with the gradient g, which the host and the
   device kernels share. It has the roundings of PyTorch's plain optimiser, which keeps each [value]
   in a tensor of the weights' type.

       w = [w shrink]                           AdamW's decay (Loshchilov and Hutter)
       g = [fma(w, decay, g)]                   Adam's own, if it is not 0
       m = [fma(pull, g - m, m or g)]           from the nearer end, so pull is 1 - beta1 or -beta1
       v = [fma(share g, g, [v beta2])]         share is 1 - beta2
       w = [w + -rate m / [[[sqrt(v)] / correction] + epsilon]]

   With a peak, which is AMSGrad (Reddi, Kale and Kumar), the root is that of the largest v so far.

   A unit includes options.h before this file, and defines as_stored. */
#pragma once

#include "real/order.h"

/* The nearest number of a type, which may have 16 bits. A NaN is the canonical one already. */
INLINE real as_stored(real x, int type);

typedef struct {
    real decay, pull, beta2, share, shrink, rate, correction, epsilon;
} adam_numbers;

typedef struct {
    real weight, mean, square, peak;
} adam_state;

/* Ends whose distance overflows are halved. */
INLINE real blended(real m, real g, real pull, int starts_at_mean)
{
    const mask is_far = is_infinite(g - m);
    const real unit = choose(is_far, K(0.5), K(1.0)), a = m * unit, b = g * unit;
    return fma(pull, b - a, starts_at_mean ? a : b) * choose(is_far, K(2.0), K(1.0));
}

/* a b / c. If a b overflows, the quotient is taken first. */
INLINE real scaled_quotient(real a, real b, real c)
{
    const mask is_huge = is_infinite(a * b);
    return choose(is_huge, b, a * b) / c * choose(is_huge, a, K(1.0));
}

INLINE real kept(real x, int type)
{
    return F32 && type != LB_TYPE_F32 ? as_stored(canonical(x), type) : x;
}

INLINE adam_state adam_step(adam_state s, real g, const adam_numbers *c, lb_adam_options o)
{
    const real w = kept(s.weight * c->shrink, o.type);
    g = o.maximises ? real_neg(g) : g;
    g = o.decays ? kept(fma(w, c->decay, g), o.type) : g;
    s.mean = canonical(kept(blended(s.mean, g, c->pull, o.starts_at_mean), o.type));
    s.square = canonical(kept(fma(c->share * g, g, kept(s.square * c->beta2, o.type)), o.type));
    if (o.has_peak)
        s.peak = choose(unordered(s.peak, s.square), QUIET_NAN, real_max(s.peak, s.square));
    const real root = kept(sqrt(o.has_peak ? s.peak : s.square), o.type);
    const real spread = kept(kept(root / c->correction, o.type) + c->epsilon, o.type);
    s.weight = canonical(w + scaled_quotient(real_neg(c->rate), s.mean, spread));
    return s;
}
