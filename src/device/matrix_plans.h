/* The plans on which those of other operations build. Each takes a problem that has results. */
#pragma once

#include "device/launcher.h"
#include "product/arguments.h"

lb_status lb_launch_product(const struct product *p, const struct launcher *l);
lb_status lb_launch_solve(const struct trsm *t, const struct launcher *l);

struct extent {
    int64_t rows, columns;
};

/* For sums of `size` bytes. */
static inline struct extent large_tile(int64_t size)
{
    return (struct extent){(int64_t)LB_LARGE_GROUP / LB_TILE_WIDTH * LB_THREAD_ROWS(size),
                           (int64_t)LB_TILE_WIDTH * LB_THREAD_COLUMNS(size)};
}

/* A kernel whose work-groups each compute a tile, and which takes the factors if there is an alpha
   or the product subtracts. */
lb_status lb_launch_tiles(const struct product *p, enum kernel kernel, int type, struct extent tile,
                          const struct launcher *l);
