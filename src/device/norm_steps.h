/* What the kernels of the norms and of their gradients share. norm_launch.h says what a launch
 * does.
 */
#pragma once

#include "device/numbers.h"
#include "device/teams.h"
#include "norms/formulas.h"

/* A thread's part of a member: from number `start` of every `apart`-th row, from `row` to `end`. */
typedef struct {
    lb_i64 member, row, apart, end;
    cursor start;
    int reports; /* whether it is the one thread that writes the member's single numbers */
} norm_part;

INLINE norm_part part_for(const lb_norm_launch *p, team_member me)
{
    const lb_i64 group = p->first_group + LB_GROUP, thread = group % p->shares * me.ranks + me.rank;
    norm_part mine;
    mine.member = group / p->shares * p->teams + me.team;
    mine.row = thread / p->width;
    mine.apart = p->shares * me.ranks / p->width;
    mine.end = mine.member < p->members && mine.row < mine.apart ? p->m : 0;
    mine.start = cursor_of(thread % p->width, p->width);
    mine.reports = p->ends && thread == 0 && mine.member < p->members;
    return mine;
}

INLINE numbers row_of(LB_GLOBAL const void *x, lb_norm_view v, lb_i64 member, lb_i64 i, lb_i64 n)
{
    return numbers_from(x, v.first + i * v.row + member * v.stride, v.type ? n : 0, v.step,
                        v.type ? v.type : OWN_TYPE);
}

INLINE void put_number(LB_GLOBAL void *to, lb_norm_view v, norm_part mine, real x)
{
    if (v.type && mine.reports)
        ((LB_GLOBAL scalar *)to)[v.first + mine.member * v.stride] = only_lane(canonical(x));
}

/* The steps that a launch goes through, of so many. */
INLINE int steps_of(const lb_norm_launch *p, int count)
{
    return p->ends || count <= p->first_step ? count : p->first_step + 1;
}

/* Ends a step, and gives its sum or mean to the whole team. Every
   thread of a group must call this. */
INLINE real total_of_step(const lb_norm_launch *p, team_member me, norm_part mine, int step,
                          thread_sum terms, int operation, LB_GLOBAL unsigned *workspace,
                          LB_LOCAL thread_sum *board, LB_LOCAL scalar *totals)
{
    const lb_i64 place = (mine.member * p->steps + step) * TEAM_WORDS;
    if (step < p->first_step && mine.member < p->members)
        take_back(me, workspace + place);
    finish_team_sum(me, terms, board);
    if (!p->ends && step == p->first_step && mine.member < p->members)
        hand_in(me, workspace + place);
    if (me.rank == 0) {
        exact_sum s;
        read_team_sum(me, &s);
        totals[me.team] =
            only_lane(from_bits((word)exact_result(&s, operation, p->m * p->n, OWN_FORMAT)));
    }
    LB_BARRIER;
    return splat(totals[me.team]);
}
