/* The steps of attention's gradients that lie between their products and sums, for OpenCL and
   CUDA. */
#pragma once

#include "device/scores.h"
#include "matrix/options.h"

/* The terms from `first` to `end` of a b, but for those whose factor in a is zero. */
INLINE real counted_terms(lb_gradient_launch p, LB_GLOBAL const scalar *a,
                          LB_GLOBAL const scalar *b, lb_i64 first, lb_i64 end)
{
    real c = K(0.0);
    for (lb_i64 panel = first; panel < end && !is_nan(c); panel += PANEL) {
        real sum = K(0.0);
        ROLLED
        for (lb_i64 q = panel; q < end && q < panel + PANEL; q++) {
            const real weight = splat(a[q * p.a.column]);
            sum = fma(weight, if_weighted(weight, splat(b[q * p.b.row])), sum);
        }
        c = sum + c;
    }
    return c;
}

/* Bit k says whether entry k is NaN. */
INLINE int nans_in(bundle x)
{
    int found = 0;
    UNROLL
    for (int k = 0; k < BUNDLE; k++)
        found |= is_nan(x.at[k]) << k;
    return found;
}

/* A term that does not count can only have made a part NaN, so such entries are made again. */
INLINE bundle with_parts_added(lb_gradient_launch p, LB_GLOBAL scalar *room, lb_i64 member,
                               lb_i64 i, cursor at, bundle c)
{
    lb_i64 number = member * ((p.k + p.in_part - 1) / p.in_part);
    bundle panel = {{K(0.0)}};
    ROLLED
    for (lb_i64 first = 0; first < p.k; first += p.in_part, number++) {
        const lb_i64 end = first + p.in_part < p.k ? first + p.in_part : p.k;
        const numbers row = row_in(room, p.parts, number, i, p.n, OWN_TYPE);
        bundle part = bundle_at(row, at, K(0.0));
        const int doubtful = nans_in(part) & ~nans_in(c);
        ROLLED
        for (int k = 0; doubtful >> k; k++) {
            const lb_i64 j = index_in_line(at, k);
            if (doubtful >> k & 1)
                room[index_in(p.parts, number, i, j)] =
                    only_lane(counted_terms(p, room + index_in(p.a, member, i, 0),
                                            room + index_in(p.b, member, 0, j), first, end));
        }
        if (doubtful)
            part = bundle_at(row, at, K(0.0));
        UNROLL
        for (int k = 0; k < BUNDLE; k++) {
            panel.at[k] = panel.at[k] + part.at[k];
            if (end % PANEL == 0 || end == p.k) {
                c.at[k] = c.at[k] + panel.at[k];
                panel.at[k] = K(0.0);
            }
        }
    }
    return c;
}

INLINE bundle after_step(lb_gradient_launch p, LB_GLOBAL const scalar *room, lb_i64 member,
                         lb_i64 i, cursor at, bundle c)
{
    const bundle a = bundle_at(row_in(room, p.a, member, i, p.n, OWN_TYPE), at, K(0.0));
    const real mean =
        p.step == LB_SCORE_GRADIENTS ? splat(room[index_in(p.b, member, i, 0)]) : K(0.0);
    UNROLL
    for (int k = 0; k < BUNDLE; k++)
        c.at[k] = p.step == LB_SEEN_WEIGHTS ? seen_weight(c.at[k], a.at[k])
                  : p.step == LB_IF_WEIGHTED
                      ? if_weighted(a.at[k], c.at[k])
                      : score_gradient(a.at[k], c.at[k], mean, from_bits((word)p.scale));
    return c;
}

LB_KERNEL_WITH(LB_SCORE_GROUP, 5, score_gradient_kernel)
(lb_gradient_launch p, LB_GLOBAL scalar *room)
{
    const lb_i64 thread = (p.first_group[0] + LB_GROUP) * LB_SCORE_GROUP + LB_THREAD;
    const lb_i64 member = p.first_group[1] + LB_GROUP_Y, i = thread / p.width;
    if (i >= p.m)
        return;
    const cursor at = cursor_of(thread - i * p.width, p.width);
    const numbers row = row_in(room, p.c, member, i, p.n, OWN_TYPE);
    const bundle c = bundle_at(row, at, K(0.0));
    put_bundle(row, at,
               p.step == LB_ADDED_PARTS ? with_parts_added(p, room, member, i, at, c)
                                        : after_step(p, room, member, i, at, c));
}
