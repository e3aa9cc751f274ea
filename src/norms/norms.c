#include "operations/lane_kernels.h"

LANE_KERNELS(lb_norm_kernel);

lb_status lb_cpu_layer_norm(const struct problem *p) { return run_lane_kernel(lb_norm_kernel, p); }
lb_status lb_cpu_rms_norm(const struct problem *p) { return lb_cpu_layer_norm(p); }
lb_status lb_cpu_group_norm(const struct problem *p) { return lb_cpu_layer_norm(p); }
lb_status lb_cpu_batch_norm(const struct problem *p) { return lb_cpu_layer_norm(p); }
lb_status lb_cpu_group_norm_gradient(const struct problem *p) { return lb_cpu_layer_norm(p); }
lb_status lb_cpu_group_norm_weight_gradient(const struct problem *p)
{
    return lb_cpu_layer_norm(p);
}
