/* The exact step of a weighted sum of rows, which is attention's second product. Each entry is a
   correctly rounded dot product. A term whose weight is zero is left out, and a zero result is +0.

   A work-group looks at `each` neighbouring entries, and forms as many teams as it has entries to
   settle. With `all` that is every one, and otherwise those that weighted_tiles.h has left NaN. */
#pragma once

#include "device/teams.h"

LB_KERNEL_OF(LB_SUM_GROUP, weighted_sum_kernel)
(lb_weighted_launch p, LB_GLOBAL const scalar *a, LB_GLOBAL const scalar *b, LB_GLOBAL scalar *c)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS], open[LB_SUM_GROUP], count;
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    const lb_product *s = &p.product.shape;
    const lb_i64 first = (p.product.first_group[0] + LB_GROUP) * p.each;
    const lb_i64 member = p.product.first_group[1] + LB_GROUP_Y, mine = first + LB_THREAD;
    a += s->a.first + member * s->a.stride;
    b += s->b.first + member * s->b.stride;
    c += s->c.first + member * s->c.stride;
    if (LB_THREAD == 0)
        count = 0;
    LB_BARRIER;
    if (LB_THREAD < p.each && mine < s->m * s->n &&
        (p.all || is_nan(splat(c[mine / s->n * s->c.row + mine % s->n * s->c.column]))))
        open[LB_ATOMIC_ADD(&count, 1U)] = (unsigned)LB_THREAD;
    LB_BARRIER;

    int teams = 1;
    while (teams < MOST_TEAMS && teams < (int)count)
        teams *= 2;
    for (int done = 0; done < (int)count; done += teams) {
        team_member me = join_team(teams, 0, shared);
        const int is_busy = done + me.team < (int)count;
        const lb_i64 entry = is_busy ? first + open[done + me.team] : 0;
        const lb_i64 i = entry / s->n, j = entry - i * s->n;
        thread_sum terms = empty_thread_sum();
        for (lb_i64 q = me.rank; is_busy && q < least(s->k, i + p.reach); q += me.ranks) {
            real weight = splat(a[i * s->a.row + q * s->a.column]);
            real value = splat(b[q * s->b.row + j * s->b.column]);
            if (!is_zero(weight))
                add_product(me, &terms, weight, value);
        }
        finish_team_sum(me, terms, board);
        if (is_busy && me.rank == 0) {
            real sum = rounded_team_sum(me);
            c[i * s->c.row + j * s->c.column] = only_lane(zero_where(is_zero(sum), sum));
        }
        LB_BARRIER;
    }
}
