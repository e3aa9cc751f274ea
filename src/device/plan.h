/* How liblastbit_opencl and liblastbit_cuda run a solve. */
#pragma once

#include "solve/arguments.h"

#include "device/launcher.h"

enum { TYPE_f32 = LB_TYPE_F32, TYPE_f64, TYPE_cf32, TYPE_cf64 };

/* The bytes of the relay that would let one launch do a long solve, or 0 if it has no use for one.
   Only a device whose groups can wait for each other may have it, and each byte must be 0xff. */
size_t lb_relay_size(const struct request *r);

/* Makes every launch for a request, which must be valid and not empty. The offsets are added to
 * every index. */
lb_status lb_launch_all(const struct request *r, int64_t a_offset, int64_t b_offset,
                        const struct launcher *l);
