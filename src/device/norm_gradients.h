/* The kernel of the norms' gradients, for OpenCL and CUDA. Its two sums are those of h z and of h,
   and its last step writes dx. The weight's gradient has no weight, so its h is dy. */
#pragma once

#include "device/norm_steps.h"

/* `out` is dx or dweight. */
LB_KERNEL_WITH(LB_SUM_GROUP, PICK(5, 4), norm_gradient_kernel)
(lb_norm_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *weight, LB_GLOBAL const void *dy,
 LB_GLOBAL void *out, LB_GLOBAL const void *means, LB_GLOBAL const void *scales,
 LB_GLOBAL void *dbias, LB_GLOBAL unsigned *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    LB_SHARED scalar totals[MOST_TEAMS];
    team_member me = join_team(p.teams, p.interleaved, shared);
    const norm_part mine = part_for(&p, me);

    real of_hz = K(0.0), of_h = K(0.0);
    ROLLED
    for (int step = 0; step < steps_of(&p, p.sums + (p.out.type != 0)); step++) {
        thread_sum terms = empty_thread_sum();
        for (lb_i64 i = mine.row; step >= p.first_step && i < mine.end; i += mine.apart) {
            for (cursor c = mine.start; c.i < p.n; advance(&c)) {
                const bundle m = bundle_at(row_of(means, p.mean, mine.member, i, p.n), c, K(0.0));
                const bundle s = bundle_at(row_of(scales, p.scale, mine.member, i, p.n), c, K(0.0));
                const bundle w =
                    bundle_at(row_of(weight, p.weight, mine.member, i, p.n), c, NO_WEIGHT);
                const bundle g = bundle_at(row_of(dy, p.dy, mine.member, i, p.n), c, K(0.0));
                bundle values = bundle_at(row_of(x, p.x, mine.member, i, p.n), c, K(0.0));
                LB_UNROLL_LONG
                for (int k = 0; k < BUNDLE; k++) {
                    const real h = g.at[k] * w.at[k];
                    const real z = standardised(values.at[k], m.at[k], s.at[k]);
                    if (step == p.sums)
                        values.at[k] = gradient_entry(h, z, of_h, of_hz, s.at[k]);
                    else if (index_in_line(c, k) < p.n)
                        add_number(me, &terms, step ? h : h * z);
                }
                if (step == p.sums)
                    put_bundle(row_of(out, p.out, mine.member, i, p.n), c, values);
            }
        }
        if (step == p.sums)
            break;
        const real total = total_of_step(&p, me, mine, step, terms, p.out.type ? LB_MEAN : LB_SUM,
                                         workspace, board, totals);
        if (step)
            of_h = total;
        else
            of_hz = total;
        me = join_team(p.teams, p.interleaved, shared);
    }
    put_number(out, p.dweight, mine, of_hz);
    put_number(dbias, p.dbias, mine, of_h);
}
