/* Describes one launch of a weighted sum's kernels. The host and the kernels share this file. */
#pragma once

#include "device/product_launch.h"
#include "device/sum_launch.h"

/* The quick step has the grid of a product. That of the exact step goes through a member's entries,
   and through the batch. */
typedef struct {
    lb_product_launch product;
    lb_i64 reach; /* row i's weights are zero from term i + reach on */
    int each, all;
} lb_weighted_launch;
