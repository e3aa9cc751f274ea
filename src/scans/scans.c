#include "operations/lane_kernels.h"
#include "sums/arguments.h"

LANE_KERNELS(lb_recurrence_kernel);

/* The kernel of each precision takes its complex type too. */
lb_status lb_cpu_recurrence(const struct problem *p)
{
    const fp_mode saved = enter_default_mode();
    const lb_status status =
        lb_recurrence_kernel[lb_chosen_build()][is_wide(p->recurrence.a.type)](p);
    restore_mode(saved);
    return status;
}
