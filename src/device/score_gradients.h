/* The steps of attention's gradients that lie between their products and sums, for OpenCL and
   CUDA. */
#pragma once

#include "device/scores.h"
#include "matrix/options.h"

/* The terms from `first` to `end` of a b, but for those whose factor in a is zero. */
INLINE real counted_terms(const lb_gradient_launch *p, LB_GLOBAL const scalar *a,
                          LB_GLOBAL const scalar *b, lb_i64 first, lb_i64 end)
{
    real c = K(0.0);
    for (lb_i64 panel = first; panel < end && !is_nan(c); panel += PANEL) {
        real sum = K(0.0);
        LB_ROLLED
        for (lb_i64 q = panel; q < end && q < panel + PANEL; q++) {
            const real weight = splat(a[q * p->a.column]);
            sum = fma(weight, if_weighted(weight, splat(b[q * p->b.row])), sum);
        }
        c = sum + c;
    }
    return c;
}

/* A term that does not count can only have made a part NaN. */
INLINE real with_parts_added(const lb_gradient_launch *p, LB_GLOBAL const scalar *room,
                             lb_i64 member, lb_i64 i, lb_i64 j, real c)
{
    lb_i64 number = member * ((p->k + p->in_part - 1) / p->in_part);
    real panel = K(0.0);
    LB_ROLLED
    for (lb_i64 first = 0; first < p->k && !is_nan(c); first += p->in_part) {
        const lb_i64 end = first + p->in_part < p->k ? first + p->in_part : p->k;
        real part = splat(room[index_in(p->parts, number++, i, j)]);
        if (is_nan(part))
            part = counted_terms(p, room + index_in(p->a, member, i, 0),
                                 room + index_in(p->b, member, 0, j), first, end);
        panel = panel + part;
        if (end % PANEL == 0 || end == p->k) {
            c = c + panel;
            panel = K(0.0);
        }
    }
    return c;
}

LB_KERNEL_OF(LB_SCORE_GROUP, score_gradient_kernel)(lb_gradient_launch p, LB_GLOBAL scalar *room)
{
    const lb_i64 entry = (p.first_group[0] + LB_GROUP) * LB_SCORE_GROUP + LB_THREAD;
    const lb_i64 member = p.first_group[1] + LB_GROUP_Y, i = entry / p.n, j = entry - i * p.n;
    if (i >= p.m)
        return;
    real c = splat(room[index_in(p.c, member, i, j)]);
    if (p.step != LB_ADDED_PARTS) {
        const real a = splat(room[index_in(p.a, member, i, j)]);
        c = p.step == LB_SEEN_WEIGHTS ? seen_weight(c, a)
            : p.step == LB_IF_WEIGHTED
                ? if_weighted(a, c)
                : score_gradient(a, c, splat(room[index_in(p.b, member, i, 0)]),
                                 from_bits((word)p.scale));
    } else {
        c = with_parts_added(&p, room, member, i, j, c);
    }
    room[index_in(p.c, member, i, j)] = only_lane(c);
}
