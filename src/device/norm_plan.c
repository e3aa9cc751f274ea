/* Cuts a norm or its gradient into launches. No choice here changes a result's bits. */
#include "device/launcher.h"
#include "norms/problem.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"

#include "sums/exact.h"

enum { FEWEST_SHARES = 8 }; /* that repay a launch for each step */

static lb_norm_view view_of(const struct norm *n, enum role role)
{
    const struct strided *x = &n->operand[role];
    return (lb_norm_view){x->first, x->step[0], x->step[1], x->stride, x->type};
}

/* Beside that of the squares or of h z, a centred norm sums x, and its gradient h. */
static int sums_of(const struct norm *n)
{
    if (n->operation == LB_BATCH_NORM)
        return 0;
    return 1 + (n->operand[OF_OUT].type ? is_centred(n) : n->operand[OF_DBIAS].type != 0);
}

/* The teams and the shares are those of a sum of each member. */
static lb_norm_launch whole_launch(const struct norm *n, int type)
{
    const struct strided *x = &n->operand[OF_X];
    const lb_sum_launch sum = lb_first_sum_launch(&(lb_reduction){.operation = LB_SUM,
                                                                  .type = type,
                                                                  .lines = n->count,
                                                                  .n = n->m * n->n,
                                                                  .x = {x->stride, x->step[1]}});
    const lb_i64 shares = sum.shares >= FEWEST_SHARES || !sums_of(n) ? sum.shares : 1;
    const lb_i64 bundles = rounded_up(n->n, bundle_length(type));
    const fp_mode saved = enter_default_mode();
    const volatile double size = (double)(n->m * n->n),
                          share = share_of_squares(is_centred(n), size);
    restore_mode(saved);
    return (lb_norm_launch){.members = n->count,
                            .m = n->m,
                            .n = n->n,
                            .shares = shares,
                            .width = least(most(bundles, 1), shares * LB_SUM_GROUP / sum.teams),
                            .x = view_of(n, OF_X),
                            .dy = view_of(n, OF_DY),
                            .weight = view_of(n, OF_WEIGHT),
                            .bias = view_of(n, OF_BIAS),
                            .mean = view_of(n, OF_MEAN),
                            .scale = view_of(n, OF_SCALE),
                            .variance = view_of(n, OF_VARIANCE),
                            .out = view_of(n, OF_OUT),
                            .dweight = view_of(n, OF_DWEIGHT),
                            .dbias = view_of(n, OF_DBIAS),
                            .share = lb_bits_in(type, share),
                            .epsilon = lb_bits_in(type, n->epsilon),
                            .is_centred = is_centred(n),
                            .teams = sum.teams,
                            .interleaved = sum.interleaved,
                            .sums = sums_of(n),
                            .steps = sums_of(n) * (is_gradient(n) ? 1 : 2),
                            .ends = 1};
}

lb_status lb_launch_layer_norm(const struct problem *problem, const struct launcher *l)
{
    const struct norm n = norm_of(problem);
    if (n.m * n.n > LB_LONGEST_DEVICE_ROW)
        return l->driver->noted(LB_ROW_TOO_LONG);
    const int type = n.operand[OF_X].type == LB_TYPE_F64 ? LB_TYPE_F64 : LB_TYPE_F32;
    lb_norm_launch p = whole_launch(&n, type);
    const struct strided *x = n.operand;
    void *workspace = NULL;
    const struct launch launch = {is_gradient(&n) ? NORM_GRADIENT_KERNEL : NORM_KERNEL,
                                  type,
                                  {rounded_up(n.count, p.teams) * p.shares},
                                  {ARGUMENT(p), ARGUMENT(x[OF_X].data), ARGUMENT(x[OF_WEIGHT].data),
                                   ARGUMENT(x[is_gradient(&n) ? OF_DY : OF_BIAS].data),
                                   ARGUMENT(x[p.out.type ? OF_OUT : OF_DWEIGHT].data),
                                   ARGUMENT(x[OF_MEAN].data), ARGUMENT(x[OF_SCALE].data),
                                   ARGUMENT(x[is_gradient(&n) ? OF_DBIAS : OF_VARIANCE].data),
                                   ARGUMENT(workspace)}};
    if (p.shares == 1 || !p.steps)
        return lb_launch(l, launch, 1, &p.first_group);

    const size_t words = 2 * (type == LB_TYPE_F64 ? WIDE_LIMBS : NARROW_LIMBS) + 1;
    lb_status status =
        l->driver->allocate(l->queue, (size_t)(n.count * p.steps) * words * 4, 0, &workspace);
    for (; p.first_step <= p.steps && !status; p.first_step++) {
        p.ends = p.first_step == p.steps;
        status = lb_launch(l, launch, 1, &p.first_group);
    }
    return l->driver->release(l->queue, workspace, status);
}

#define SAME_PLAN(name)                                                           \
    lb_status lb_launch_##name(const struct problem *p, const struct launcher *l) \
    {                                                                             \
        return lb_launch_layer_norm(p, l);                                        \
    }

SAME_PLAN(rms_norm)
SAME_PLAN(group_norm)
SAME_PLAN(batch_norm)
SAME_PLAN(group_norm_gradient)
SAME_PLAN(group_norm_weight_gradient)
