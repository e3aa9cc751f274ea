/* The kernels of the sums and of the softmax family, for OpenCL and CUDA. Each is compiled once for
   each precision, and takes all of that precision's types. */
#pragma once

#include "device/teams.h"
#include "sums/softmax_formulas.h"

/* The numbers in an array count real and imaginary parts alike. */
INLINE real number_at(LB_GLOBAL const void *x, lb_i64 i, int type)
{
#if F32
    if (type == LB_TYPE_BF16)
        return enter_bf16(((LB_GLOBAL const lb_bf16 *)x)[i]);
    if (type == LB_TYPE_F16)
        return enter_f16(((LB_GLOBAL const lb_f16 *)x)[i]);
#endif
    return splat(((LB_GLOBAL const scalar *)x)[i]);
}

INLINE void put_pattern(LB_GLOBAL void *out, lb_i64 i, lb_u64_ pattern, int type)
{
    if (part_size(type) == 2)
        ((LB_GLOBAL unsigned short *)out)[i] = (unsigned short)pattern;
    else if (part_size(type) == 4)
        ((LB_GLOBAL unsigned *)out)[i] = (unsigned)pattern;
    else
        ((LB_GLOBAL lb_u64_ *)out)[i] = pattern;
}

INLINE void put_number(LB_GLOBAL void *out, lb_i64 i, real x, int type)
{
    word pattern = bits(x);
#if F32
    if (part_size(type) == 2)
        pattern = type == LB_TYPE_BF16 ? leave_bf16(x).bits : leave_f16(x).bits;
#endif
    put_pattern(out, i, pattern, type);
}

/* A share has every `shares`-th run of a team's length, so that the groups read side by side. */
INLINE void add_share(lb_sum_launch p, team_member me, thread_sum *s, lb_i64 line, int part,
                      lb_i64 share, LB_GLOBAL const void *x, LB_GLOBAL const void *y)
{
    int operation = p.r.operation, parts = parts_of(p.r.type);
    for (lb_i64 i = share * me.ranks + me.rank; i < p.r.n; i += p.shares * me.ranks) {
        lb_i64 at_x = (p.x_first + line * p.r.x.line + i * p.r.x.element) * parts;
        lb_i64 at_y = (p.y_first + line * p.r.y.line + i * p.r.y.element) * parts;
        for (int number = 0; number < passes_of(operation, p.r.type); number++) {
            pass taken = pass_of(operation, part, number);
            real a = number_at(x, at_x + taken.x_part, p.r.type);
            if (!adds_products(operation))
                add_number(me, s, a);
            else
                add_product(me, s, taken.negated ? -a : a,
                            reads_y(operation) ? number_at(y, at_y + taken.y_part, p.r.type) : a);
        }
    }
}

INLINE void merge_shares(team_member me, LB_GLOBAL const lb_i64 *partial, lb_i64 shares)
{
    for (lb_i64 i = me.rank; i < shares * (MOST_LIMBS + 1); i += me.ranks) {
        int k = (int)(i % (MOST_LIMBS + 1));
        if (k < MOST_LIMBS)
            add_to_limb(me, k, partial[i]);
        else
            LB_ATOMIC_OR(me.words + SEEN_WORD, (unsigned)partial[i]);
    }
}

LB_SUM_KERNEL(LB_SUM_KERNEL_NAME)
(lb_sum_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *y, LB_GLOBAL void *out,
 LB_GLOBAL lb_i64 *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    team_member me = join_team(p, shared);
    lb_i64 group = p.first_group + LB_GROUP, shares = p.merges ? 1 : p.shares;
    lb_i64 sum = group / shares * p.teams + me.team, share = group % shares;
    int parts = result_parts(p.r.operation, p.r.type), part = (int)(sum % parts);
    lb_i64 line = sum / parts, partial = (sum * p.shares + share) * (MOST_LIMBS + 1);

    thread_sum mine = empty_thread_sum();
    if (p.merges)
        merge_shares(me, workspace + partial, p.shares);
    else if (line < p.r.lines)
        add_share(p, me, &mine, line, part, share, x, y);
    finish_team_sum(me, mine);
    if (me.rank != 0 || line >= p.r.lines)
        return;

    exact_sum s;
    read_team_sum(me, &s);
    if (shares == 1) {
        put_pattern(out, (p.out_first + line * p.r.out.line) * parts + part,
                    exact_result(&s, p.r.operation, p.r.n, format_of(p.r.result_type)),
                    p.r.result_type);
        return;
    }
    exact_carry(&s);
    for (int k = 0; k <= MOST_LIMBS; k++)
        workspace[partial + k] = k < MOST_LIMBS ? s.limb[k] : s.seen;
}

/* One team takes a whole row, and reads it three times. */
LB_SUM_KERNEL(LB_SOFTMAX_KERNEL_NAME)
(lb_sum_launch p, LB_GLOBAL const void *x, LB_GLOBAL const void *y, LB_GLOBAL void *out,
 LB_GLOBAL lb_i64 *workspace)
{
    LB_SHARED unsigned shared[MOST_TEAMS * TEAM_WORDS];
    LB_SHARED scalar peaks[LB_SUM_GROUP], totals[MOST_TEAMS];
    team_member me = join_team(p, shared);
    lb_i64 line = (p.first_group + LB_GROUP) * p.teams + me.team, n = line < p.r.lines ? p.r.n : 0;
    lb_i64 from = p.x_first + line * p.r.x.line, to = p.out_first + line * p.r.out.line;

    real largest = -INF;
    for (lb_i64 i = me.rank; i < n; i += me.ranks)
        largest = larger_or_nan(largest, number_at(x, from + i * p.r.x.element, p.r.type));
    peaks[me.team * me.ranks + me.rank] = only_lane(largest);
    LB_BARRIER;
    for (int k = 0; k < me.ranks; k++)
        largest = larger_or_nan(largest, splat(peaks[me.team * me.ranks + k]));

    real m = softmax_shift(largest);
    thread_sum mine = empty_thread_sum();
    if (me.rank == 0 && p.r.operation != LB_SOFTMAX)
        add_number(me, &mine, K(-1.0));
    for (lb_i64 i = me.rank; i < n; i += me.ranks)
        add_number(me, &mine, shifted_exp(number_at(x, from + i * p.r.x.element, p.r.type), m));
    finish_team_sum(me, mine);
    if (me.rank == 0) {
        exact_sum s;
        read_team_sum(me, &s);
        real sum = from_bits((word)exact_result(&s, LB_SUM, 0, OWN_FORMAT));
        totals[me.team] = only_lane(p.r.operation == LB_SOFTMAX ? sum : softmax_log(sum));
    }
    LB_BARRIER;

    real total = splat(totals[me.team]);
    if (p.r.operation == LB_LOGSUMEXP && me.rank == 0 && line < p.r.lines)
        put_number(out, to, logsumexp_of(largest, total), p.r.type);
    for (lb_i64 i = me.rank; keeps_length(p.r.operation) && i < n; i += me.ranks) {
        real entry = number_at(x, from + i * p.r.x.element, p.r.type);
        put_number(out, to + i * p.r.out.element,
                   p.r.operation == LB_SOFTMAX ? softmax_entry(shifted_exp(entry, m), total)
                                               : log_softmax_entry(entry, m, total),
                   p.r.type);
    }
}
