/* How liblastbit_opencl and liblastbit_cuda run a solve. */
#pragma once

#include "solve/arguments.h"

#include "device/launch.h"

/* Enqueues one launch, to run after those before it. */
typedef lb_status lb_launcher(void *context, const lb_launch *launch, unsigned groups);

/* Whether the solve takes the kernel for many right-hand sides. */
bool lb_wants_matrix_kernel(const struct request *r);

/* Makes every launch for a request, which must be valid and not empty. The offsets are added to
 * every index. */
lb_status lb_launch_all(const struct request *r, int64_t a_offset, int64_t b_offset,
                        lb_launcher *launcher, void *context);
