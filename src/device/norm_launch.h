/* Describes one launch of a norm's kernel. The host and the kernels share this file. */
#pragma once

#include "device/sum_launch.h"

/* Number j of a member's row i has the index first + i row + j step + member stride. An absent
   operand has the type 0. */
typedef struct {
    lb_i64 first, row, step, stride;
    int type;
} lb_norm_view;

/* A team takes a member, or one of its shares. A member's threads take `width` runs of a row side
   by side, and as many rows as they then can.

   The work goes in steps, each of which is a sum, and ends with the results. If there are shares,
   each step is a launch: it reads the earlier sums from the workspace, and adds to its own there.
 */
typedef struct {
    lb_i64 members, m, n, shares, width, first_group;
    lb_norm_view x, dy, weight, bias, mean, scale, variance, out, dweight, dbias;
    lb_u64_ share, epsilon; /* of norms/formulas.h, as bits in the kernel's precision */
    int is_centred, teams, interleaved;
    int sums;       /* in a round of steps: 0 if the statistics are given */
    int steps;      /* the most that there can be */
    int first_step; /* that this launch adds. It is `steps` for the results alone */
    int ends;       /* whether this launch goes on to the results */
} lb_norm_launch;
