/* Describes one launch of a weighted sum's exact step. The host and the kernels share this file. */
#pragma once

#include "device/product_launch.h"
#include "device/sum_launch.h"

/* The grid goes through a member's entries, and through the batch. */
typedef struct {
    lb_product shape;
    lb_i64 first_group[2];
    int each, all;
} lb_weighted_launch;
