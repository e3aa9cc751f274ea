/* The kernel of the softmax family, for OpenCL and CUDA. One team takes a whole row, and reads it
   three times. */
#pragma once

#include "device/numbers.h"
#include "device/teams.h"
#include "sums/softmax_formulas.h"

INLINE real largest_of_mine(numbers row, cursor c)
{
    real largest = -INF;
    for (; c.i < row.n; advance(&c)) {
        const bundle x = bundle_at(row, c, -INF);
        UNROLL
        for (int k = 0; k < BUNDLE; k++)
            largest = larger_or_nan(largest, x.at[k]);
    }
    return largest;
}

/* Half of causal attention is masked, and a bundle that is all -infinity needs no exponentials. */
INLINE int is_masked(bundle x)
{
    mask masked = 1;
    UNROLL
    for (int k = 0; k < BUNDLE; k++)
        masked = both(masked, eq(x.at[k], -INF));
    return masked;
}

INLINE void add_exponentials(team_member me, thread_sum *s, numbers row, cursor c, real m)
{
    for (; c.i < row.n; advance(&c)) {
        const bundle x = bundle_at(row, c, -INF);
        if (is_masked(x))
            continue;
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++)
            add_number(me, s, shifted_exp(x.at[k], m));
    }
}

/* A GPU divides zero slowly, so the masked entries share one division. */
INLINE bundle softmax_entries(bundle x, real m, real sum, real of_masked)
{
    if (is_masked(x)) {
        UNROLL
        for (int k = 0; k < BUNDLE; k++)
            x.at[k] = of_masked;
        return x;
    }
    LB_UNROLL_LONG
    for (int k = 0; k < BUNDLE; k++) {
        const real e = shifted_exp(x.at[k], m);
        x.at[k] = choose(is_zero(e), of_masked, softmax_entry(choose(is_zero(e), K(1.0), e), sum));
    }
    return x;
}

INLINE void put_entries(numbers row, numbers out, cursor c, int operation, real m, real total)
{
    const real of_masked = softmax_entry(K(0.0), total);
    for (; c.i < row.n; advance(&c)) {
        bundle x = bundle_at(row, c, -INF);
        if (operation == LB_SOFTMAX) {
            x = softmax_entries(x, m, total, of_masked);
        } else {
            UNROLL
            for (int k = 0; k < BUNDLE; k++)
                x.at[k] = log_softmax_entry(x.at[k], m, total);
        }
        put_bundle(out, c, x);
    }
}

LB_KERNEL_OF(LB_SUM_GROUP, softmax_kernel)
(lb_sum_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *y, LB_GLOBAL void *out,
 LB_GLOBAL unsigned *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    LB_SHARED scalar peaks[LB_SUM_GROUP], totals[MOST_TEAMS];
    team_member me = join_team(p.teams, p.interleaved, shared);
    lb_i64 line = (p.first_group + LB_GROUP) * p.teams + me.team, n = line < p.r.lines ? p.r.n : 0;
    numbers row = numbers_from(x, p.x_first + line * p.r.x.line, n, p.r.x.element, p.r.type);
    numbers results = numbers_from(out, p.out_first + line * p.r.out.line,
                                   keeps_length(p.r.operation) ? n : 1, p.r.out.element, p.r.type);

    const cursor c = cursor_of(me.rank, me.ranks);
    real largest = largest_of_mine(row, c);
    peaks[me.team * me.ranks + me.rank] = only_lane(largest);
    LB_BARRIER;
    for (int k = 0; k < me.ranks; k++)
        largest = larger_or_nan(largest, splat(peaks[me.team * me.ranks + k]));

    real m = softmax_shift(largest);
    thread_sum mine = empty_thread_sum();
    if (me.rank == 0 && p.r.operation != LB_SOFTMAX)
        add_number(me, &mine, K(-1.0));
    add_exponentials(me, &mine, row, c, m);
    finish_team_sum(me, mine, board);
    if (me.rank == 0) {
        real sum = rounded_team_sum(me);
        totals[me.team] = only_lane(p.r.operation == LB_SOFTMAX ? sum : softmax_log(sum));
    }
    LB_BARRIER;

    real total = splat(totals[me.team]);
    if (keeps_length(p.r.operation)) {
        put_entries(row, results, c, p.r.operation, m, total);
    } else if (me.rank == 0 && line < p.r.lines) {
        const bundle one = {{logsumexp_of(largest, total)}};
        put_bundle(results, c, one);
    }
}
