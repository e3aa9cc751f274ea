/* The kernels of the sums, for OpenCL and CUDA. sum_launch.h says what one launch does. */
#pragma once

#include "device/numbers.h"
#include "device/teams.h"

/* The two lines are of one length. What they lack makes products of -0, which add nothing. */
INLINE void add_products(team_member me, thread_sum *s, numbers x, numbers y, int negated, cursor c)
{
    for (; c.i < x.n; advance(&c)) {
        bundle a = bundle_at(x, c, negated ? K(0.0) : K(-0.0)), b = bundle_at(y, c, K(0.0));
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++)
            add_product(me, s, negated ? -a.at[k] : a.at[k], b.at[k]);
    }
}

/* Ordinary numbers fit in two words, so a bundle is first tried there, with no branch. */
INLINE void add_numbers(team_member me, thread_sum *s, numbers x, cursor c)
{
    for (; c.i < x.n; advance(&c)) {
        const bundle a = bundle_at(x, c, K(-0.0));
        dword upper = widen(s->w[0]), lower = widen(s->w[1]);
        mask fails = 0;
        UNROLL
        for (int k = 0; k < BUNDLE; k++) {
            upper = two_sum(upper.hi, a.at[k]);
            lower = two_sum(lower.hi, upper.lo);
            fails = either(fails, either(beyond(a.at[k], LARGE_TERM), invert(is_zero(lower.lo))));
        }
        if (any(fails)) {
            LB_UNROLL_LONG
            for (int k = 0; k < BUNDLE; k++)
                add_number(me, s, a.at[k]);
        } else {
            s->w[0] = upper.hi;
            s->w[1] = lower.hi;
        }
    }
}

/* The shares of a line take turns at a run for each thread, so that the groups read side by side.
 */
INLINE void add_share(const lb_sum_launch *p, int of_products, team_member me, thread_sum *s,
                      lb_i64 line, int part, lb_i64 share, LB_GLOBAL const void *x,
                      LB_GLOBAL const void *y)
{
    const lb_reduction *r = &p->r;
    const int parts = parts_of(r->type), has_y = of_products && reads_y(r->operation);
    const cursor c = cursor_of(share * me.ranks + me.rank, p->shares * me.ranks);
    const lb_i64 at_x = (p->x_first + line * r->x.line) * parts;
    const lb_i64 at_y = has_y ? (p->y_first + line * r->y.line) * parts : at_x;
    for (int number = 0; number < (of_products ? passes_of(r->operation, r->type) : 1); number++) {
        pass taken = pass_of(r->operation, part, number);
        numbers a = numbers_from(x, at_x + taken.x_part, r->n, r->x.element * parts, r->type);
        numbers b =
            numbers_from(has_y ? y : x, at_y + taken.y_part, r->n, r->y.element * parts, r->type);
        if (of_products)
            add_products(me, s, a, b, taken.negated, c);
        else
            add_numbers(me, s, a, c);
    }
}

INLINE void make_sums(lb_sum_launch p, int of_products, LB_GLOBAL const void *x,
                      LB_GLOBAL const void *y, LB_GLOBAL void *out, LB_GLOBAL unsigned *workspace,
                      LB_LOCAL unsigned *shared, LB_LOCAL thread_sum *board)
{
    team_member me = join_team(p.teams, p.interleaved, shared);
    lb_i64 group = p.first_group + LB_GROUP, shares = p.rounds ? 1 : p.shares;
    lb_i64 sum = group / shares * p.teams + me.team;
    int parts = result_parts(p.r.operation, p.r.type), part = (int)sum & (parts - 1);
    lb_i64 line = sum >> (parts - 1);

    thread_sum mine = empty_thread_sum();
    if (p.rounds)
        take_back(me, workspace + sum * TEAM_WORDS);
    else if (line < p.r.lines)
        add_share(&p, of_products, me, &mine, line, part, group % shares, x, y);
    finish_team_sum(me, mine, board);
    if (line >= p.r.lines)
        return;

    if (shares > 1) {
        hand_in(me, workspace + sum * TEAM_WORDS);
    } else if (me.rank == 0) {
        exact_sum s;
        read_team_sum(me, &s);
        put_pattern(out, (p.out_first + line * p.r.out.line) * parts + part,
                    exact_result(&s, p.r.operation, p.r.n, format_of(p.r.result_type)),
                    p.r.result_type);
    }
}

/* Products need more registers, so numbers have a kernel of their own. */
LB_KERNEL_WITH(LB_SUM_GROUP, 8, sum_kernel)
(lb_sum_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *y, LB_GLOBAL void *out,
 LB_GLOBAL unsigned *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    make_sums(p, 0, x, y, out, workspace, shared, board);
}

LB_KERNEL_WITH(LB_SUM_GROUP, 4, dot_kernel)
(lb_sum_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *y, LB_GLOBAL void *out,
 LB_GLOBAL unsigned *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    LB_SHARED thread_sum board[LB_SUM_GROUP];
    make_sums(p, 1, x, y, out, workspace, shared, board);
}
