/* The kernel of the norms, for OpenCL and CUDA. It reads x once for each sum, and once more for the
   results. */
#pragma once

#include "device/norm_steps.h"

/* The sums that a member may need. */
#define OF_NUMBERS 0
#define OF_DEVIATIONS 1
#define OF_SQUARES 2

INLINE void add_row(team_member me, thread_sum *s, numbers row, cursor c, int sum, real unit,
                    real mean)
{
    for (; c.i < row.n; advance(&c)) {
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

INLINE real given_number(LB_GLOBAL const void *x, lb_norm_view v, norm_part mine)
{
    return v.type && mine.end ? first_number(row_of(x, v, mine.member, 0, 1)) : K(0.0);
}

/* Every thread of a group must reach each barrier. So if one member needs other units, all of the
   group's are taken again, and the rest have a unit of 1. */
LB_KERNEL_OF(LB_SUM_GROUP, norm_kernel)
(lb_norm_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *weight,
 LB_GLOBAL const void *bias, LB_GLOBAL void *y, LB_GLOBAL void *means, LB_GLOBAL void *scales,
 LB_GLOBAL void *variances, LB_GLOBAL unsigned *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS], has_units;
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    LB_SHARED scalar totals[MOST_TEAMS];
    if (LB_THREAD == 0)
        has_units = 0;
    team_member me = join_team(p.teams, p.interleaved, shared);
    const norm_part mine = part_for(&p, me);
    const real share = from_bits((word)p.share), epsilon = from_bits((word)p.epsilon);

    real unit = K(1.0), mean = K(0.0), squares = K(0.0), scale = K(0.0);
    ROLLED
    for (int step = 0; step < steps_of(&p, p.sums << has_units); step++) {
        const int sum = p.is_centred ? step % 2 : OF_SQUARES;
        thread_sum terms = empty_thread_sum();
        for (lb_i64 i = mine.row; step >= p.first_step && i < mine.end; i += mine.apart)
            add_row(me, &terms, row_of(x, p.x, mine.member, i, p.n), mine.start, sum, unit, mean);
        const real total =
            total_of_step(&p, me, mine, step, terms, sum == OF_DEVIATIONS ? LB_SUM : LB_MEAN,
                          workspace, board, totals);
        if (sum == OF_NUMBERS) {
            mean = total;
        } else {
            squares = total;
            scale = scale_from(squares, share, epsilon_in(unit, epsilon));
        }
        if (step == p.sums - 1 && mine.member < p.members) {
            unit = unit_for(scale, mean);
            if (!eq(unit, K(1.0)))
                LB_ATOMIC_OR(&has_units, 1U);
            put_number(means, p.mean, mine, mean);
        }
        me = join_team(p.teams, p.interleaved, shared);
    }
    if (p.sums) {
        put_number(scales, p.scale, mine, scale * unit);
        put_number(variances, p.variance, mine, variance_from(squares, share, unit));
    } else {
        mean = given_number(means, p.mean, mine);
        scale = scale_from(given_number(variances, p.variance, mine), K(1.0), epsilon);
    }

    for (lb_i64 i = mine.row; p.ends && i < mine.end; i += mine.apart) {
        for (cursor c = mine.start; c.i < p.n; advance(&c)) {
            const bundle w = bundle_at(row_of(weight, p.weight, mine.member, i, p.n), c, NO_WEIGHT);
            const bundle b = bundle_at(row_of(bias, p.bias, mine.member, i, p.n), c, NO_BIAS);
            bundle values = bundle_at(row_of(x, p.x, mine.member, i, p.n), c, K(0.0));
            UNROLL
            for (int k = 0; k < BUNDLE; k++)
                values.at[k] =
                    norm_entry(standardised(values.at[k] * unit, mean, scale), w.at[k], b.at[k]);
            put_bundle(row_of(y, p.out, mine.member, i, p.n), c, values);
        }
    }
}
