/* Chooses among attention's CPU kernels. No choice changes a result's bits. */
#include "operations/lane_kernels.h"

LANE_KERNELS(lb_attention_by_blocks);
LANE_KERNELS(lb_attention_gradients_kernel);

#define DECLARE(build, ...) cpu_kernel lb_attention_by_strips_f32_##build;
#define ENTRY(build, ...) {lb_attention_by_strips_f32_##build},
LB_BUILDS(DECLARE, )
static cpu_kernel *const by_strips[][2] = {LB_BUILDS(ENTRY, )};

/* So few would leave most lanes of a strip idle, and not repay widening the values. */
enum { FEW_QUERIES = 8 };

lb_status lb_cpu_attention(const struct problem *p)
{
    const bool has_strips = p->attention.q.type != LB_TYPE_F64 && p->attention.m > FEW_QUERIES;
    return run_lane_kernel(has_strips ? by_strips : lb_attention_by_blocks, p);
}

lb_status lb_cpu_attention_gradients(const struct problem *p)
{
    return run_lane_kernel(lb_attention_gradients_kernel, p);
}
