/* The plans on which those of other operations build. Each takes a problem that has results. */
#pragma once

#include "device/launcher.h"
#include "product/arguments.h"

lb_status lb_launch_product(const struct product *p, const struct launcher *l);
lb_status lb_launch_solve(const struct trsm *t, const struct launcher *l);

/* A weighted sum in which row i's weights are zero from term i + reach on. */
lb_status lb_launch_weighted_within(const struct weighted_sum *w, lb_i64 reach,
                                    const struct launcher *l);

struct extent {
    int64_t rows, columns;
};

/* For sums of `size` bytes. */
static inline struct extent large_tile(int64_t size)
{
    return (struct extent){(int64_t)LB_LARGE_GROUP / LB_TILE_WIDTH * LB_THREAD_ROWS(size),
                           (int64_t)LB_TILE_WIDTH * LB_THREAD_COLUMNS(size)};
}
