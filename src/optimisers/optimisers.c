#include "operations/lane_kernels.h"

LANE_KERNELS(lb_adam_kernel);

lb_status lb_cpu_adam(const struct problem *p) { return run_lane_kernel(lb_adam_kernel, p); }
