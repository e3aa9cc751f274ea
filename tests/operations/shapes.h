/* The shapes that take an operation's kernels down paths which drawn cases could miss. An operation
   needs none here, but a kernel that has blocks, tiles or a second method should have some. */
#pragma once

#include "operations/trials.h"

enum { BUSY = -1, ANY_SUM = -1 };
enum { F32 = 1 << LB_TYPE_F32, F64 = 1 << LB_TYPE_F64, CF32 = 1 << LB_TYPE_CF32, EVERY = -1 };
enum { ENDS = F32 | 1 << LB_TYPE_CF64 }; /* the narrowest and the widest that a solve has */

static const struct shape {
    int operation;
    lb_i64 members, sizes[MOST_SIZES];
    int cases; /* of each type */
    int types;
    enum extent extent; /* the least that has it */
} shapes[] = {
#include "operations/shapes/attention.inc"
#include "operations/shapes/convolution.inc"
#include "operations/shapes/matrices.inc"
#include "operations/shapes/norms.inc"
#include "operations/shapes/optimisers.inc"
#include "operations/shapes/scans.inc"
#include "operations/shapes/scatters.inc"
#include "operations/shapes/sums.inc"
#include "operations/shapes/transforms.inc"
};
