#include "operations/lane_kernels.h"

LANE_KERNELS(lb_norm_kernel);

lb_status lb_cpu_layer_norm(const struct problem *p) { return run_lane_kernel(lb_norm_kernel, p); }
lb_status lb_cpu_rms_norm(const struct problem *p) { return run_lane_kernel(lb_norm_kernel, p); }
