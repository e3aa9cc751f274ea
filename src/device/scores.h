/* The kernel that scales and masks attention's scores, for OpenCL and CUDA. */
#pragma once

#include "attention/score.h"
#include "device/narrow_bits.h"

INLINE lb_i64 index_in(lb_view v, lb_i64 member, lb_i64 i, lb_i64 j)
{
    return v.first + member * v.stride + i * v.row + j * v.column;
}

INLINE real number_at(LB_GLOBAL const void *x, lb_i64 i, int type)
{
    return type == LB_TYPE_F32 ? splat((scalar)((LB_GLOBAL const float *)x)[i])
           : F32               ? from_narrow(((LB_GLOBAL const narrow_bits *)x)[i], type)
                               : splat(((LB_GLOBAL const scalar *)x)[i]);
}

INLINE real mask_entry(const lb_score_launch *p, LB_GLOBAL const void *entries, lb_i64 i)
{
    if (!p->is_boolean)
        return number_at(entries, i, p->mask_type);
    return !p->mask_type || ((LB_GLOBAL const unsigned char *)entries)[i] ? K(1.0) : K(0.0);
}

LB_KERNEL_OF(LB_SCORE_GROUP, score_kernel)
(lb_score_launch p, LB_GLOBAL const void *from, LB_GLOBAL const void *entries, LB_GLOBAL void *to)
{
    const lb_i64 member = p.first_group[2] + LB_GROUP_Z;
    const lb_i64 i =
        (p.first_group[1] + LB_GROUP_Y) * (LB_SCORE_GROUP / p.width) + LB_THREAD / p.width;
    lb_i64 j = (p.first_group[0] + LB_GROUP) * p.width * LB_SCORES_OF_THREAD + LB_THREAD % p.width;
    for (int k = 0; k < LB_SCORES_OF_THREAD && i < p.m && j < p.n; k++, j += p.width) {
        real score = -INF;
        if (j < i + p.reach)
            score = score_of(number_at(from, index_in(p.from, member, i, j), p.from_type),
                             from_bits((word)p.scale),
                             mask_entry(&p, entries, index_in(p.mask, member, i, j)), p.is_boolean);
        if (F32 && p.to_type != LB_TYPE_F32)
            ((LB_GLOBAL narrow_bits *)to)[index_in(p.to, member, i, j)] =
                to_narrow(canonical(score), p.to_type);
        else
            ((LB_GLOBAL scalar *)to)[index_in(p.to, member, i, j)] = only_lane(canonical(score));
    }
}
