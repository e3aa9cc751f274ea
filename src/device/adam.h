/* Adam's kernel, for OpenCL and CUDA. A thread takes a bundle of weights. */
#pragma once

#include "device/numbers.h"
#include "optimisers/formulas.h"

INLINE real as_stored(real x, int type) { return from_narrow(to_narrow(x, type), type); }

INLINE numbers line_in(LB_GLOBAL const void *x, lb_rows_view v, lb_i64 member, lb_i64 n)
{
    return numbers_from(x, v.first + member * v.stride, n, v.step, v.type);
}

INLINE real factor_in(LB_GLOBAL const void *factors, lb_rows_view v, lb_i64 member, int which)
{
    return splat(((LB_GLOBAL const scalar *)factors)[v.first + member * v.stride + which * v.step]);
}

/* A GPU divides zero slowly, so ones stand for what a bundle lacks. */
LB_KERNEL_OF(LB_ADAM_GROUP, adam_kernel)
(lb_adam_launch p, LB_GLOBAL const void *gradient, LB_GLOBAL const void *factors,
 LB_GLOBAL void *weights, LB_GLOBAL void *mean, LB_GLOBAL void *square, LB_GLOBAL void *peak)
{
    const lb_i64 member = p.first_group[1] + LB_GROUP_Y;
    if (!is_zero(factor_in(factors, p.factors, member, LB_SKIP)))
        return;
    const adam_numbers c = {from_bits((word)p.decay),
                            from_bits((word)p.pull),
                            from_bits((word)p.beta2),
                            from_bits((word)p.share),
                            factor_in(factors, p.factors, member, LB_SHRINK),
                            factor_in(factors, p.factors, member, LB_RATE),
                            factor_in(factors, p.factors, member, LB_CORRECTION),
                            factor_in(factors, p.factors, member, LB_EPSILON)};
    cursor at = cursor_of(LB_THREAD, LB_ADAM_GROUP);
    at.i += (p.first_group[0] + LB_GROUP) * LB_ADAM_GROUP * BUNDLE;
    const bundle g = bundle_at(line_in(gradient, p.gradient, member, p.n), at, K(1.0));
    bundle w = bundle_at(line_in(weights, p.weights, member, p.n), at, K(1.0));
    bundle m = bundle_at(line_in(mean, p.mean, member, p.n), at, K(1.0));
    bundle v = bundle_at(line_in(square, p.square, member, p.n), at, K(1.0)), top = v;
    if (p.options.has_peak)
        top = bundle_at(line_in(peak, p.peak, member, p.n), at, K(1.0));
    LB_UNROLL_LONG
    for (int k = 0; k < BUNDLE; k++) {
        const adam_state before = {w.at[k], m.at[k], v.at[k], top.at[k]};
        const adam_state s = adam_step(before, g.at[k], &c, p.options);
        w.at[k] = s.weight;
        m.at[k] = s.mean;
        v.at[k] = s.square;
        top.at[k] = s.peak;
    }
    put_bundle(line_in(weights, p.weights, member, p.n), at, w);
    put_bundle(line_in(mean, p.mean, member, p.n), at, m);
    put_bundle(line_in(square, p.square, member, p.n), at, v);
    if (p.options.has_peak)
        put_bundle(line_in(peak, p.peak, member, p.n), at, top);
}
