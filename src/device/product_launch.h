/* Describes one launch of a product's kernel, or of Cholesky's. The host and the kernels share this
   file. */
#pragma once

#include "product/shape.h"

/* The threads in a work-group. A large tile of C is LB_TILE_WIDTH threads wide. */
enum { LB_LARGE_GROUP = 128, LB_SMALL_GROUP = 256, LB_TILE_WIDTH = 16, LB_FACTOR_GROUP = 128 };

/* In a large tile, each thread has so many rows and columns of entries that take `size` bytes. Its
   sums and its entries of C then take 128 registers. */
#define LB_THREAD_ROWS(size) ((size) < 16 ? 8 : 4)
#define LB_THREAD_COLUMNS(size) ((size) < 8 ? 8 : 4)

/* Each work-group computes one tile of one member. A complex product must not be `swapped`. The
   grid goes across C, down C and through the batch, and a launch has the part from `first_group`
   on. */
typedef struct {
    lb_product shape;
    lb_i64 first_group[3];
    int width; /* the threads across a tile: 8, 16 or 32 */
} lb_product_launch;

/* Each work-group factors one member's diagonal block, which has `before` columns before it. */
typedef struct {
    lb_view block;
    lb_i64 first_group, before, first_minor, minor_stride;
    int n;
} lb_factor_launch;
