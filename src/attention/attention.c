#include "operations/lane_kernels.h"

LANE_KERNELS(lb_attention_kernel);

lb_status lb_cpu_attention(const struct problem *p)
{
    return run_lane_kernel(lb_attention_kernel, p);
}
