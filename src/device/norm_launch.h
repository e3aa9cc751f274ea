/* Describes one launch of a norm's kernel. The host and the kernels share this file. */
#pragma once

#include "device/sum_launch.h"

/* Number i of a row has the index first + i step + row stride. An absent operand has the type 0. */
typedef struct {
    lb_i64 first, step, stride;
    int type;
} lb_rows_view;

/* A team takes a whole row. The constants are those of norms/formulas.h, as bits in the kernel's
   precision. */
typedef struct {
    lb_i64 rows, n, first_group;
    lb_rows_view x, weight, bias, y, mean, scale;
    lb_u64_ share, epsilon;
    int is_centred, teams, interleaved;
} lb_norm_launch;
