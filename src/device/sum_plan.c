/* Cuts a reduction into launches of the kernels in sums.h. No choice here changes a result's bits.
 */
#include "device/sum_plan.h"

#include "sums/exact.h"

enum {
    FEWEST_TERMS = 8,       /* a thread needs this many to repay its part in the team's sum */
    AMPLE_TERMS = 64,       /* and with this many, that part hardly counts */
    TERMS_FOR_SHARE = 32,   /* it needs this many to repay a second launch */
    FULL_DEVICE = 1024,     /* this many groups keep a GPU busy */
    MAX_GROUPS = 0xffff,    /* the most that every device takes in one launch */
    LONGEST_SHARE = 1 << 28 /* a kernel does not carry, and an element adds up to four terms */
};

lb_status lb_check_device_reduction(const lb_reduction *r, bool has_x, bool has_y, bool has_out)
{
    lb_status status = check_reduction(r, has_x, has_y, has_out);
    return !status && adds_exponentials(r->operation) && r->n > LB_LONGEST_DEVICE_ROW
               ? LB_ROW_TOO_LONG
               : status;
}

static lb_i64 sums_of(const lb_reduction *r)
{
    return r->lines * result_parts(r->operation, r->type);
}

lb_sum_launch lb_plan_sum(const lb_reduction *r)
{
    lb_sum_launch p = {spelt_out(*r), .shares = 1, .teams = 1};
    p.interleaved = lines_are_adjacent(r) || result_parts(r->operation, r->type) == 2;
    int most = is_wide(r->type) ? LB_MOST_TEAMS_64 : LB_MOST_TEAMS_32;
    lb_i64 neighbours = lines_are_adjacent(r) ? sums_of(r) : result_parts(r->operation, r->type);
    for (; p.teams < most && p.teams < sums_of(r); p.teams *= 2) {
        bool stays_busy = sums_of(r) / (2 * p.teams) >= FULL_DEVICE;
        lb_i64 terms = r->n / (LB_SUM_GROUP / p.teams);
        if (p.teams >= neighbours && terms >= (stays_busy ? AMPLE_TERMS : FEWEST_TERMS))
            break;
    }

    if (!adds_exponentials(r->operation)) {
        lb_i64 wanted = least(FULL_DEVICE / rounded_up(sums_of(r), p.teams),
                              r->n / (LB_SUM_GROUP / p.teams * TERMS_FOR_SHARE));
        lb_i64 needed = r->n / LONGEST_SHARE + 1;
        p.shares = wanted > needed ? wanted : needed;
    }
    return p;
}

size_t lb_sum_workspace(const lb_sum_launch *first)
{
    size_t words = 2 * (is_wide(first->r.type) ? WIDE_LIMBS : NARROW_LIMBS) + 1;
    return first->shares > 1
               ? (size_t)(first->r.lines * sums_for_result(first->r.operation, first->r.type)) *
                     words * 4
               : 0;
}

static lb_status launch_groups(lb_sum_launch p, lb_i64 groups, lb_sum_launcher *launcher,
                               void *context)
{
    lb_status status = LB_SUCCESS;
    for (; p.first_group < groups && !status; p.first_group += MAX_GROUPS)
        status = launcher(context, &p, (unsigned)least(MAX_GROUPS, groups - p.first_group));
    return status;
}

lb_status lb_launch_sum(lb_sum_launch first, lb_sum_launcher *launcher, void *context)
{
    lb_i64 sums = sums_of(&first.r);
    lb_status status =
        launch_groups(first, rounded_up(sums, first.teams) * first.shares, launcher, context);
    lb_sum_launch second = first;
    second.teams = second.rounds = 1;
    return status || first.shares == 1 ? status : launch_groups(second, sums, launcher, context);
}
