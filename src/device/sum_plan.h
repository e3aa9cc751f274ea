/* How liblastbit_opencl and liblastbit_cuda run a reduction. */
#pragma once

#include "device/sum_launch.h"
#include "sums/arguments.h"

static inline enum lb_sum_family family_of(int operation)
{
    return is_variance(operation)         ? LB_OF_VARIANCE
           : adds_exponentials(operation) ? LB_OF_SOFTMAX
                                          : LB_OF_SUMS;
}

/* Enqueues one launch, to run after those before it. */
typedef lb_status lb_sum_launcher(void *context, const lb_sum_launch *launch, unsigned groups);

/* The arguments' first fault, on a device. */
lb_status lb_check_device_reduction(const lb_reduction *r, bool has_x, bool has_y, bool has_out);

/* The first launch for a valid reduction that has results, and the bytes of workspace it needs,
   which must start as zeros. */
lb_sum_launch lb_plan_sum(const lb_reduction *r);
size_t lb_sum_workspace(const lb_sum_launch *first);

lb_status lb_launch_sum(lb_sum_launch first, lb_sum_launcher *launcher, void *context);
