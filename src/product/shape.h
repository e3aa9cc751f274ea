/* A matrix product as the kernels see it, with every option folded into the addressing. The host
   and the device kernels share this file, so it has no pointers. */
#pragma once

/* Entry (i, j) of one member of a batch has the index first + i row + j column + member stride. */
typedef struct {
    lb_i64 first, row, column, stride;
    int conjugated;
} lb_view;

/* C = alpha A B + beta C, where C is m by n, for `count` members. k is 0 if alpha is. */
typedef struct {
    lb_i64 m, n, k, count;
    lb_view a, b, c;
    lb_i64 lowest, highest; /* C(i, j) is left alone unless lowest <= j - i <= highest */
    int type;               /* of A and B, such as LB_TYPE_BF16 */
    int scales, clears;     /* whether C is first multiplied by beta, or replaced by zero */
    int subtracts;          /* each panel's sum is subtracted as in a solve, with no alpha */
    int swapped;            /* B's entry is the first factor of each complex multiply-add */
} lb_product;
