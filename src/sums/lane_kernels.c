/* The kernels of the sums, for every type. This file is compiled once for each build, in f64. */
#include LB_LANES

#include "sums/decide.h"
#include "sums/deposit.h"
#include "sums/prefixes.h"

#define KERNELS NAMED_FOR_BUILD(lb_sum_kernels_, LB_BUILD)

extern const struct sum_kernels KERNELS;
const struct sum_kernels KERNELS = {
    clear_estimates, estimate, estimate_carefully, merge_estimates, decide, deposit, scan};
