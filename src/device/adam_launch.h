/* Describes one launch of Adam's kernel. The host and the kernels share this file. */
#pragma once

#include <lastbit/reduction.h>

#include "optimisers/options.h"

enum { LB_ADAM_GROUP = 128 };

/* Number i of a member has the index first + i step + member stride. An absent operand has the
   type 0. */
typedef struct {
    lb_i64 first, step, stride;
    int type;
} lb_rows_view;

/* The grid goes along the weights and through the batch. The constants are those of
   optimisers/formulas.h, as bits in the kernel's precision. */
typedef struct {
    lb_i64 n, first_group[2];
    lb_rows_view gradient, factors, weights, mean, square, peak;
    lb_u64_ decay, pull, beta2, share;
    lb_adam_options options;
} lb_adam_launch;
