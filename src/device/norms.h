/* The kernel of the layer and RMS norms, for OpenCL and CUDA. A team reads its row once for each
   sum, and once more for the results. */
#pragma once

#include "device/numbers.h"
#include "device/teams.h"
#include "norms/formulas.h"

INLINE numbers row_of(LB_GLOBAL const void *x, lb_rows_view v, lb_i64 row, lb_i64 n)
{
    return numbers_from(x, v.first + row * v.stride, v.type ? n : 0, v.step,
                        v.type ? v.type : PICK(LB_TYPE_F32, LB_TYPE_F64));
}

/* The sums that a row may need. */
#define OF_NUMBERS 0
#define OF_DEVIATIONS 1
#define OF_SQUARES 2

INLINE void add_row(team_member me, thread_sum *s, numbers row, int sum, real unit, real mean)
{
    for (cursor c = cursor_of(me.rank, me.ranks); c.i < row.n; advance(&c)) {
        const bundle x = bundle_at(row, c, K(0.0));
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++) {
            const real value = x.at[k] * unit;
            if (index_in_line(c, k) < row.n && sum == OF_DEVIATIONS)
                add_product(me, s, value - mean, value - mean);
            else if (index_in_line(c, k) < row.n)
                add_number(me, s, sum == OF_SQUARES ? value * value : value);
        }
    }
}

INLINE void put_number(LB_GLOBAL scalar *to, lb_rows_view v, lb_i64 row, real x)
{
    if (v.type)
        to[v.first + row * v.stride] = only_lane(canonical(x));
}

/* Every thread of a group must reach each barrier. So if one row needs other units, all of the
   group's are taken again, and the rest have a unit of 1. */
LB_KERNEL_OF(LB_SUM_GROUP, norm_kernel)
(lb_norm_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *weight,
 LB_GLOBAL const void *bias, LB_GLOBAL void *y, LB_GLOBAL scalar *means, LB_GLOBAL scalar *scales)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS], has_units;
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    LB_SHARED scalar totals[MOST_TEAMS];
    if (LB_THREAD == 0)
        has_units = 0;
    team_member me = join_team(p.teams, p.interleaved, shared);
    const lb_i64 line = (p.first_group + LB_GROUP) * p.teams + me.team, n = line < p.rows ? p.n : 0;
    const int reports = me.rank == 0 && line < p.rows, sums = 1 + p.is_centred;
    const numbers row = row_of(x, p.x, line, n);

    real unit = K(1.0), mean = K(0.0), scale = K(0.0);
    LB_ROLLED
    for (int step = 0; step < sums << has_units; step++) {
        const int sum = p.is_centred ? step % 2 : OF_SQUARES;
        thread_sum mine = empty_thread_sum();
        add_row(me, &mine, row, sum, unit, mean);
        finish_team_sum(me, mine, board);
        if (me.rank == 0) {
            exact_sum s;
            read_team_sum(me, &s);
            totals[me.team] = only_lane(from_bits(
                (word)exact_result(&s, sum == OF_DEVIATIONS ? LB_SUM : LB_MEAN, p.n, OWN_FORMAT)));
        }
        LB_BARRIER;
        if (sum == OF_NUMBERS)
            mean = splat(totals[me.team]);
        else
            scale = scale_from(splat(totals[me.team]), from_bits((word)p.share),
                               epsilon_in(unit, from_bits((word)p.epsilon)));
        if (step == sums - 1 && line < p.rows) {
            unit = unit_for(scale, mean);
            if (!eq(unit, K(1.0)))
                LB_ATOMIC_OR(&has_units, 1U);
            if (reports)
                put_number(means, p.mean, line, mean);
        }
        me = join_team(p.teams, p.interleaved, shared);
    }
    if (reports)
        put_number(scales, p.scale, line, scale * unit);

    const numbers weights = row_of(weight, p.weight, line, n),
                  biases = row_of(bias, p.bias, line, n);
    for (cursor c = cursor_of(me.rank, me.ranks); c.i < n; advance(&c)) {
        const bundle w = bundle_at(weights, c, NO_WEIGHT), b = bundle_at(biases, c, NO_BIAS);
        bundle values = bundle_at(row, c, K(0.0));
        UNROLL
        for (int k = 0; k < BUNDLE; k++)
            values.at[k] = norm_entry(values.at[k] * unit - mean, scale, w.at[k], b.at[k]);
        put_bundle(row_of(y, p.y, line, n), c, values);
    }
}
