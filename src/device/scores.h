/* The kernel that scales and masks attention's scores, for OpenCL and CUDA. */
#pragma once

#include "attention/score.h"
#include "device/numbers.h"

INLINE lb_i64 index_in(lb_view v, lb_i64 member, lb_i64 i, lb_i64 j)
{
    return v.first + member * v.stride + i * v.row + j * v.column;
}

INLINE numbers row_in(LB_GLOBAL const void *x, lb_view v, lb_i64 member, lb_i64 i, lb_i64 n,
                      int type)
{
    return numbers_from(x, index_in(v, member, i, 0), n, v.column, type);
}

/* A mask of booleans, or one of f32 for f64, is read an entry at a time. */
INLINE bundle mask_bundle(lb_score_launch p, LB_GLOBAL const void *entries, lb_i64 member, lb_i64 i,
                          lb_i64 n, cursor c)
{
    if (F32 ? !p.is_boolean : p.mask_type == LB_TYPE_F64)
        return bundle_at(row_in(entries, p.mask, member, i, n, p.mask_type), c, K(0.0));
    bundle x;
    LB_UNROLL_LONG
    for (int k = 0; k < BUNDLE; k++) {
        const lb_i64 j = index_in_line(c, k), at = index_in(p.mask, member, i, j);
        x.at[k] = K(1.0);
        if (p.mask_type && j < n)
            x.at[k] =
                splat(F32 || p.is_boolean ? (scalar)((LB_GLOBAL const unsigned char *)entries)[at]
                                          : (scalar)((LB_GLOBAL const float *)entries)[at]);
    }
    return x;
}

LB_KERNEL_OF(LB_SCORE_GROUP, score_kernel)
(lb_score_launch p, LB_GLOBAL const void *from, LB_GLOBAL const void *entries, LB_GLOBAL void *to)
{
    const lb_i64 member = p.first_group[2] + LB_GROUP_Z;
    const lb_i64 i =
        (p.first_group[1] + LB_GROUP_Y) * (LB_SCORE_GROUP / p.width) + LB_THREAD / p.width;
    if (i >= p.m)
        return;
    cursor c = cursor_of(LB_THREAD % p.width, p.width);
    c.i += (p.first_group[0] + LB_GROUP) * p.width * BUNDLE;
    const lb_i64 seen = i + p.reach < p.n ? i + p.reach : p.n;
    bundle x = bundle_at(row_in(from, p.from, member, i, seen, p.from_type), c, K(0.0));
    const bundle masks = mask_bundle(p, entries, member, i, seen, c);
    UNROLL
    for (int k = 0; k < BUNDLE; k++) {
        const real score = score_of(x.at[k], from_bits((word)p.scale), masks.at[k], p.is_boolean);
        x.at[k] = index_in_line(c, k) < seen ? canonical(score) : -INF;
    }
    put_bundle(row_in(to, p.to, member, i, p.n, p.to_type), c, x);
}
