/* Describes one launch of a solve's kernel. The host and the kernels share this file. */
#pragma once

/* The threads in a work-group, and the rows in a tile of the kernel for many right-hand sides. */
enum { LB_GROUP_SIZE = 32, LB_TILE_ROWS = 16 };

/* The entries of a tile that the vector kernel is given room for, if a system has several tiles. */
enum { LB_TILE_ROOM = LB_GROUP_SIZE * (LB_GROUP_SIZE + 1) };

/* A launch subtracts the products with columns [from, to) of L from rows [first_row, end_row) of
   the right-hand sides, and solves for those of the rows that come before row `to`. `from` is the
   start of a panel, and `to` is the end of a panel or of the system. Each work-group takes
   `rows_each` of the rows, so `row_groups` of them share a system.

   For member m of a batch,
       L(i, j) is a[a_first + i row_stride + j column_stride + m stride_a], and
       entry i of right-hand side r is b[b_first + i inc + r rhs_stride + m stride_b]. */
typedef struct {
    lb_i64 a_first, row_stride, column_stride, stride_a;
    lb_i64 b_first, inc, rhs_stride, stride_b;
    lb_i64 nrhs, members;
    lb_i64 from, to, first_row, end_row, rows_each, row_groups;
    lb_i64 system_groups; /* the work-groups that have the same rows of different systems */
    lb_i64 first_group;   /* a job with more groups than a grid takes is launched in parts */
    int width; /* threads for each right-hand side of the vector kernel: a power of two */
    int by_rows, conjugated, unit;
    int scales, clears; /* whether b is first multiplied by alpha, or replaced by zero */
} lb_solve_launch;
