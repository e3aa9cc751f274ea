/* A norm is one launch of the kernel in norms.h. No choice here changes a result's bits. */
#include "device/launcher.h"
#include "norms/problem.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"

static lb_rows_view rows_of(const struct strided *x)
{
    return (lb_rows_view){x->first, x->step[0], x->stride, x->type};
}

lb_status lb_launch_layer_norm(const struct problem *problem, const struct launcher *l)
{
    const struct layer_norm n = as_layer_norm(problem);
    if (n.n > LB_LONGEST_DEVICE_ROW)
        return l->driver->noted(LB_ROW_TOO_LONG);
    const int type = n.x.type == LB_TYPE_F64 ? LB_TYPE_F64 : LB_TYPE_F32;
    const bool is_centred = problem->operation == LB_LAYER_NORM;
    const fp_mode saved = enter_default_mode();
    const volatile double length = (double)n.n, share = share_of_squares(is_centred, length);
    restore_mode(saved);

    /* The teams are those of a softmax, which also takes its rows whole. */
    const lb_sum_launch rows = lb_first_sum_launch(&(lb_reduction){.operation = LB_SOFTMAX,
                                                                   .type = type,
                                                                   .lines = n.count,
                                                                   .n = n.n,
                                                                   .x = {n.x.stride, n.x.step[0]}});
    lb_norm_launch p = {n.count,
                        n.n,
                        0,
                        rows_of(&n.x),
                        rows_of(&n.weight),
                        rows_of(&n.bias),
                        rows_of(&n.y),
                        rows_of(&n.mean),
                        rows_of(&n.scale),
                        lb_bits_in(type, share),
                        lb_bits_in(type, n.epsilon),
                        is_centred,
                        rows.teams,
                        rows.interleaved};
    const struct launch launch = {NORM_KERNEL,
                                  type,
                                  {rounded_up(n.count, p.teams)},
                                  {ARGUMENT(p), ARGUMENT(n.x.data), ARGUMENT(n.weight.data),
                                   ARGUMENT(n.bias.data), ARGUMENT(n.y.data), ARGUMENT(n.mean.data),
                                   ARGUMENT(n.scale.data)}};
    return lb_launch(l, launch, 1, &p.first_group);
}

lb_status lb_launch_rms_norm(const struct problem *problem, const struct launcher *l)
{
    return lb_launch_layer_norm(problem, l);
}
