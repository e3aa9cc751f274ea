/* Cuts a reduction into launches of the kernels in sums.h. No choice here changes a result's bits.
 */
#include "device/launcher.h"
#include "sums/problem.h"

#include "sums/exact.h"

enum {
    FEWEST_TERMS = 8,       /* a thread needs this many to repay its part in the team's sum */
    AMPLE_TERMS = 64,       /* and with this many, that part hardly counts */
    TERMS_FOR_SHARE = 32,   /* it needs this many to repay a second launch */
    FULL_DEVICE = 1024,     /* this many groups keep a GPU busy */
    LONGEST_SHARE = 1 << 28 /* a kernel does not carry, and an element adds up to four terms */
};

static lb_i64 sums_of(const lb_reduction *r)
{
    return r->lines * result_parts(r->operation, r->type);
}

lb_sum_launch lb_first_sum_launch(const lb_reduction *r)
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

static size_t workspace_size(const lb_sum_launch *first)
{
    size_t words = 2 * (is_wide(first->r.type) ? WIDE_LIMBS : NARROW_LIMBS) + 1;
    return (size_t)(first->r.lines * sums_for_result(first->r.operation, first->r.type)) * words *
           4;
}

lb_status lb_launch_reduction(const struct problem *problem, const struct launcher *l)
{
    const lb_reduction r = reduction_of(problem);
    if (r.operation == LB_CUMSUM)
        return lb_launch_cumsum(problem, l);
    if (adds_exponentials(r.operation) && r.n > LB_LONGEST_DEVICE_ROW)
        return l->driver->noted(LB_ROW_TOO_LONG);
    const struct strided *x = problem->operand, *y = y_of(problem), *out = out_of(problem);
    lb_sum_launch p = lb_first_sum_launch(&r);
    p.x_first = x->first;
    p.y_first = y->first;
    p.out_first = out->first;
    void *workspace = NULL;
    struct launch launch = {is_variance(r.operation)         ? VARIANCE_KERNEL
                            : adds_exponentials(r.operation) ? SOFTMAX_KERNEL
                            : adds_products(r.operation)     ? DOT_KERNEL
                                                             : SUM_KERNEL,
                            is_wide(r.type) ? LB_TYPE_F64 : LB_TYPE_F32,
                            {rounded_up(sums_of(&r), p.teams) * p.shares},
                            {ARGUMENT(p), ARGUMENT(x->data), ARGUMENT(y->data), ARGUMENT(out->data),
                             ARGUMENT(workspace)}};
    if (p.shares == 1)
        return lb_launch(l, launch, 1, &p.first_group);

    lb_status status = l->driver->allocate(l->queue, workspace_size(&p), 0, &workspace);
    status = status ? status : lb_launch(l, launch, 1, &p.first_group);
    p.teams = p.rounds = 1;
    launch.groups[0] = sums_of(&r);
    status = status ? status : lb_launch(l, launch, 1, &p.first_group);
    return l->driver->release(l->queue, workspace, status);
}
