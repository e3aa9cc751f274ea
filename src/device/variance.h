/* The kernel of the variance and the standard deviation, for OpenCL and CUDA. A team makes a line's
   sums one after another: that of the squares, and then that of each part. */
#pragma once

#include "device/sums.h"
#include "sums/variance.h"

LB_KERNEL_OF(LB_SUM_GROUP, variance_kernel)
(lb_sum_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *y, LB_GLOBAL void *out,
 LB_GLOBAL unsigned *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    const lb_i64 group = p.first_group + LB_GROUP, shares = p.rounds ? 1 : p.shares;
    const int count = sums_for_result(p.r.operation, p.r.type);
    spread d;
    exact_sum s;
    for (int k = 0; k < count; k++) {
        team_member me = join_team(p.teams, p.interleaved, shared);
        const lb_i64 line = group / shares * p.teams + me.team,
                     kept = (line * count + k) * TEAM_WORDS;
        lb_sum_launch one = p;
        one.r.operation = k == 0 ? LB_NORM : LB_SUM;
        one.r.y = p.r.x;
        thread_sum mine = empty_thread_sum();
        if (p.rounds)
            take_back(me, workspace + kept);
        else if (line < p.r.lines)
            add_share(&one, k == 0, me, &mine, line, k == 2, group % shares, x, x);
        finish_team_sum(me, mine, board);

        if (line < p.r.lines && shares > 1) {
            hand_in(me, workspace + kept);
        } else if (line < p.r.lines && me.rank == 0) {
            read_team_sum(me, &s);
            if (k == 0)
                start_spread(&d, &s, p.r.n);
            else
                subtract_square(&d, &s);
            if (k == count - 1)
                put_pattern(out, p.out_first + line * p.r.out.line,
                            spread_result(&d, &s, p.r.operation, p.r.n, ddof_of(&p.r),
                                          format_of(p.r.result_type)),
                            p.r.result_type);
        }
        LB_BARRIER;
    }
}
