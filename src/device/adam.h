/* Adam's kernel, for OpenCL and CUDA. Neighbouring threads take neighbouring weights. */
#pragma once

#include "device/narrow_bits.h"
#include "optimisers/formulas.h"

INLINE real as_stored(real x, int type) { return from_narrow(to_narrow(x, type), type); }

INLINE real entry_of(LB_GLOBAL const void *x, lb_rows_view v, lb_i64 member, lb_i64 i)
{
    const lb_i64 at = v.first + member * v.stride + i * v.step;
    return F32 && v.type != LB_TYPE_F32
               ? from_narrow(((LB_GLOBAL const narrow_bits *)x)[at], v.type)
               : splat(((LB_GLOBAL const scalar *)x)[at]);
}

INLINE void put_entry(LB_GLOBAL void *x, lb_rows_view v, lb_i64 member, lb_i64 i, real value)
{
    const lb_i64 at = v.first + member * v.stride + i * v.step;
    if (F32 && v.type != LB_TYPE_F32)
        ((LB_GLOBAL narrow_bits *)x)[at] = to_narrow(value, v.type);
    else
        ((LB_GLOBAL scalar *)x)[at] = only_lane(value);
}

LB_KERNEL_OF(LB_ADAM_GROUP, adam_kernel)
(lb_adam_launch p, LB_GLOBAL const void *gradient, LB_GLOBAL const void *factors,
 LB_GLOBAL void *weights, LB_GLOBAL void *mean, LB_GLOBAL void *square, LB_GLOBAL void *peak)
{
    const lb_i64 member = p.first_group[1] + LB_GROUP_Y;
    if (!is_zero(entry_of(factors, p.factors, member, LB_SKIP)))
        return;
    const adam_numbers c = {from_bits((word)p.decay),
                            from_bits((word)p.pull),
                            from_bits((word)p.beta2),
                            from_bits((word)p.share),
                            entry_of(factors, p.factors, member, LB_SHRINK),
                            entry_of(factors, p.factors, member, LB_RATE),
                            entry_of(factors, p.factors, member, LB_CORRECTION),
                            entry_of(factors, p.factors, member, LB_EPSILON)};
    lb_i64 i = (p.first_group[0] + LB_GROUP) * LB_ADAM_GROUP * LB_WEIGHTS_OF_THREAD + LB_THREAD;
    LB_ROLLED
    for (int k = 0; k < LB_WEIGHTS_OF_THREAD && i < p.n; k++, i += LB_ADAM_GROUP) {
        adam_state s = {entry_of(weights, p.weights, member, i), entry_of(mean, p.mean, member, i),
                        entry_of(square, p.square, member, i),
                        p.options.has_peak ? entry_of(peak, p.peak, member, i) : K(0.0)};
        s = adam_step(s, entry_of(gradient, p.gradient, member, i), &c, p.options);
        put_entry(weights, p.weights, member, i, s.weight);
        put_entry(mean, p.mean, member, i, s.mean);
        put_entry(square, p.square, member, i, s.square);
        if (p.options.has_peak)
            put_entry(peak, p.peak, member, i, s.peak);
    }
}
