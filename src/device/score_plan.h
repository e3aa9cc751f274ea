/* What the plans of attention and of its gradients share. */
#pragma once

#include "device/matrix_plans.h"
#include "runtime/counts.h"

/* The workspace is what CUDA's pool keeps, unless that holds too few rows to keep a GPU busy. It
   stays within what every OpenCL device can allocate, if the least block does. */
enum { KEPT_BYTES = 30 << 20, BUSY_ROWS = 6144, MOST_BYTES = 120 << 20, TILE_ROWS = 128 };

static inline struct strided part_of(struct strided x, lb_i64 member, lb_i64 row)
{
    x.first += member * x.stride + row * x.step[0];
    return x;
}

/* Matrices in the workspace. Each row starts on 16 bytes, for the kernels' widest loads. */
static inline lb_i64 pitch_for(lb_i64 columns) { return rounded_up(columns, 4) * 4; }

static inline struct strided dense(struct strided room, lb_i64 rows, lb_i64 columns)
{
    room.step[0] = pitch_for(columns);
    room.step[1] = 1;
    room.stride = rows * room.step[0];
    return room;
}

/* It may change the type. */
lb_status lb_launch_matrix_copy(lb_i64 count, lb_i64 m, lb_i64 n, struct strided from,
                                struct strided to, const struct launcher *l);

/* The scores of a block, in which row i sees no key from i + reach on, and then their softmax. The
   two matrices lie alike in the workspace, and may be one. */
lb_status lb_launch_weights(const struct attention *a, lb_i64 reach, struct strided scores,
                            struct strided weights, const struct launcher *l);

static inline struct strided turned(struct strided x)
{
    const lb_i64 down = x.step[0];
    x.step[0] = x.step[1];
    x.step[1] = down;
    return x;
}

/* All of the rows of some matrices in the workspace, as one batch. */
static inline struct strided as_rows(struct strided x)
{
    return (struct strided){
        .data = x.data, .type = x.type, .first = x.first, .step = {1}, .stride = x.step[0]};
}

/* A block's members, and the queries of each. A member takes the room of `extra` rows more. */
static inline struct extent block_for(lb_i64 count, lb_i64 m, lb_i64 row_bytes, lb_i64 extra)
{
    const lb_i64 rows =
        most(1, least(most(KEPT_BYTES / row_bytes, BUSY_ROWS), MOST_BYTES / row_bytes));
    const lb_i64 share = most(1, (rows / count - extra) / TILE_ROWS) * TILE_ROWS;
    const lb_i64 queries = least(m, least(rows, share));
    return (struct extent){least(count, most(1, rows / (queries + extra))), queries};
}
