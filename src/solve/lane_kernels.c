/* The kernels that give each lane a right-hand side or a system of its own. This file is compiled
   once for each type (LB_ELEMENT) and build. */
#include LB_LANES

#include "solve/batch.h"
#include "solve/factor_block.h"
#include "solve/trsm.h"

static void scale_in_place(const struct rhs *b, int64_t n)
{
    for (int64_t r = 0; r < b->count; r++) {
        for (int64_t i = 0; i < n; i += NR) {
            stored *at = (stored *)b->b + r * b->stride + i * b->inc;
            vectors entries = {0, b->inc, 1, least(n - i, NR)};
            element x;
            pack_vectors(&x, at, entries);
            scale_elements(&x, 1, b->alpha);
            unpack_singly((const real *)&x, at, entries);
        }
    }
}

extern const struct lane_kernels BUILT(lb_lane_kernels_);
const struct lane_kernels BUILT(lb_lane_kernels_) = {NR,
                                                     workspace_size,
                                                     trsm,
                                                     NR > 1 ? small_batch : NULL,
                                                     scale_in_place,
                                                     block_workspace_size,
                                                     factor_block};
