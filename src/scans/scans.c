#include "operations/lane_kernels.h"
#include "sums/arguments.h"

LANE_KERNELS(lb_recurrence_kernel);

/* The kernel of each precision takes its complex type too. A single line would leave all lanes but
   one idle, and waits less for scalar instructions. */
lb_status lb_cpu_recurrence(const struct problem *p)
{
    const fp_mode saved = enter_default_mode();
    const enum lb_build build = p->recurrence.count == 1 ? lb_scalar_build : lb_chosen_build();
    const lb_status status = lb_recurrence_kernel[build][is_wide(p->recurrence.a.type)](p);
    restore_mode(saved);
    return status;
}
