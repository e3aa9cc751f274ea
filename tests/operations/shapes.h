/* The shapes that take an operation's kernels down paths which drawn cases could miss. An operation
   needs none here, but a kernel that has blocks, tiles or a second method should have some. */
#pragma once

#include "operations/trials.h"

enum { BUSY = -1, ANY_SUM = -1 };
enum { F32 = 1 << LB_TYPE_F32, F64 = 1 << LB_TYPE_F64, CF32 = 1 << LB_TYPE_CF32, EVERY = -1 };
enum { ENDS = F32 | 1 << LB_TYPE_CF64 }; /* the narrowest and the widest that a solve has */

static const struct shape {
    int operation;
    lb_i64 members, sizes[MOST_SIZES];
    int cases; /* of each type */
    int types;
    enum extent extent; /* the least that has it */
} shapes[] = {
    /* n. A long line takes two launches. */
    {ANY_SUM, 3, {70}, 1, F32 | CF32, FEW},
    {LB_SUM, 1, {16385}, 1, F64, FEW},
    {LB_STD, 1, {8193}, 1, F32 | CF32, FEW},
    {LB_DOT, 5, {7}, 4, F32, FEW},
    {ANY_SUM, 3, {70}, 4, EVERY, MANY},
    {ANY_SUM, 40, {3}, 1, EVERY, MANY},
    {ANY_SUM, 2, {1}, 1, EVERY, MANY},
    {ANY_SUM, 3, {0}, 1, EVERY, MANY},
    {ANY_SUM, 3, {40001}, 1, EVERY, ALL},

    /* m, k and n: each shape of tile, part tiles, part slices and a panel's end. */
    {LB_GEMM, 2, {3, 0, 2}, 2, EVERY, FEW},
    {LB_GEMM, 1, {17, 33, 9}, 2, EVERY, FEW},
    {LB_GEMM, 2, {2, 3, 33}, 1, EVERY, FEW},
    {LB_GEMM, 1, {33, 131, 1}, 1, EVERY, FEW},
    {LB_GEMM, BUSY, {65, 9, 65}, 1, EVERY, FEW},
    {LB_GEMM, 1, {1, 1, 1}, 16, EVERY, MANY},
    {LB_GEMM, 9, {16, 16, 16}, 16, EVERY, MANY},
    {LB_GEMM, 3, {31, 32, 1}, 24, EVERY, MANY},
    {LB_GEMM, 1, {70, 257, 1}, 8, EVERY, MANY},
    {LB_GEMM, 1, {33, 127, 7}, 8, EVERY, MANY},
    {LB_GEMM, 2, {8, 128, 65}, 8, EVERY, MANY},
    {LB_GEMM, 1, {47, 129, 17}, 16, EVERY, MANY},
    {LB_GEMM, 1, {20, 700, 20}, 4, EVERY, MANY},
    {LB_GEMM, 16, {65, 7, 65}, 8, EVERY, MANY},
    {LB_GEMM, 16, {128, 128, 128}, 1, EVERY, ALL},
    {LB_GEMM, 3, {129, 137, 257}, 3, EVERY, ALL},
    {LB_GEMM, 1, {390, 257, 400}, 1, EVERY, ALL},
    {LB_GEMM, 1, {250, 400, 130}, 2, F64, MANY}, /* for threads */

    /* n and k: packed groups, part tiles, a panel's end, shared rows and the relay. */
    {LB_TRSM, 35, {1, 1}, 6, EVERY, FEW},
    {LB_TRSM, 5, {3, 2}, 8, EVERY, FEW},
    {LB_TRSM, 9, {5, 1}, 8, EVERY, FEW},
    {LB_TRSM, 2, {17, 1}, 8, EVERY, FEW},
    {LB_TRSM, 1, {35, 1}, 8, EVERY, FEW},
    {LB_TRSM, 2, {5, 13}, 8, EVERY, FEW},
    {LB_TRSM, 1, {19, 33}, 6, EVERY, FEW},
    {LB_TRSM, 1, {131, 1}, 2, EVERY, FEW},
    {LB_TRSM, 1, {131, 12}, 1, EVERY, FEW},
    {LB_TRSM, 1, {259, 1}, 1, EVERY, FEW},
    {LB_TRSM, 1, {259, 12}, 1, EVERY, FEW},
    {LB_TRSM, 1, {1, 1}, 16, EVERY, MANY},
    {LB_TRSM, 33, {2, 1}, 16, EVERY, MANY},
    {LB_TRSM, 8, {4, 1}, 16, EVERY, MANY},
    {LB_TRSM, 11, {7, 3}, 16, EVERY, MANY},
    {LB_TRSM, 3, {8, 11}, 16, EVERY, MANY},
    {LB_TRSM, 7, {9, 1}, 16, EVERY, MANY},
    {LB_TRSM, 5, {16, 1}, 16, EVERY, MANY},
    {LB_TRSM, 3, {31, 1}, 16, EVERY, MANY},
    {LB_TRSM, 1, {32, 1}, 16, EVERY, MANY},
    {LB_TRSM, 3, {33, 2}, 16, EVERY, MANY},
    {LB_TRSM, 4, {64, 1}, 16, EVERY, MANY},
    {LB_TRSM, 1, {127, 1}, 16, EVERY, MANY},
    {LB_TRSM, 2, {128, 1}, 16, EVERY, MANY},
    {LB_TRSM, 1, {129, 5}, 16, EVERY, MANY},
    {LB_TRSM, 2, {256, 1}, 12, EVERY, MANY},
    {LB_TRSM, 1, {257, 1}, 24, EVERY, MANY},
    {LB_TRSM, 2, {384, 2}, 6, EVERY, ALL},
    {LB_TRSM, 1, {1031, 1}, 6, EVERY, ALL},
    {LB_TRSM, 3, {1, 12}, 16, EVERY, MANY},
    {LB_TRSM, 1, {15, 31}, 16, EVERY, MANY},
    {LB_TRSM, 2, {16, 32}, 16, EVERY, MANY},
    {LB_TRSM, 3, {17, 65}, 16, EVERY, MANY},
    {LB_TRSM, 1, {128, 13}, 16, EVERY, MANY},
    {LB_TRSM, 2, {129, 33}, 12, EVERY, MANY},
    {LB_TRSM, 1, {256, 17}, 6, EVERY, ALL},
    {LB_TRSM, 2, {257, 35}, 6, EVERY, ALL},
    {LB_TRSM, 1, {530, 40}, 4, EVERY, ALL},
    {LB_TRSM, 1, {200, 700}, 2, F64, MANY},  /* for threads */
    {LB_TRSM, 187, {260, 11}, 1, ENDS, ALL}, /* so many groups share no rows */

    /* n */
    {LB_POTRF, 2, {0}, 2, F32, FEW},
    {LB_POTRF, 4, {5}, 3, EVERY, FEW},
    {LB_POTRF, 1, {130}, 1, F32, FEW},
    {LB_POTRF, 1, {1}, 8, EVERY, MANY},
    {LB_POTRF, 7, {17}, 8, EVERY, MANY},
    {LB_POTRF, 2, {128}, 6, EVERY, MANY},
    {LB_POTRF, 4, {129}, 6, EVERY, MANY},
    {LB_POTRF, 2, {300}, 4, EVERY, ALL},
    {LB_POTRF, 1, {660}, 1, EVERY, ALL},

    /* m, k and n: with and without the quick step, and past a block of rows. */
    {LB_WEIGHTED_SUM, 2, {3, 70, 5}, 6, EVERY, MANY},
    {LB_WEIGHTED_SUM, 1, {130, 131, 9}, 6, EVERY, MANY},
    {LB_WEIGHTED_SUM, 2, {9, 5, 70}, 6, EVERY, MANY},

    /* m, d, n and e: one query, several blocks of them, and a panel's end in each product. */
    {LB_ATTENTION, 6, {1, 16, 300, 8}, 4, EVERY, MANY},
    {LB_ATTENTION, 2, {100, 8, 100, 5}, 4, EVERY, MANY},
    {LB_ATTENTION, 1, {7, 131, 20, 35}, 4, EVERY, MANY},
    {LB_ATTENTION, 1, {250, 16, 1100, 2}, 2, F32, MANY},
    {LB_ATTENTION, 3, {300, 32, 520, 33}, 2, F32, ALL},

    /* n: rows in blocks, and one that is longer than a block. */
    {LB_LAYER_NORM, 70, {33}, 8, EVERY, MANY},
    {LB_LAYER_NORM, 2, {9001}, 2, EVERY, MANY},
    {LB_LAYER_NORM, 1200, {300}, 1, F32, MANY}, /* for threads */
    {LB_RMS_NORM, 70, {33}, 8, EVERY, MANY},
    {LB_RMS_NORM, 2, {9001}, 2, EVERY, MANY},

    /* More than a grid's 65,535 groups. */
    {LB_SUM, 1100000, {2}, 1, F64, ALL},
    {LB_GEMM, 70000, {2, 2, 2}, 2, F32, ALL},
    {LB_TRSM, 70000, {3, 1}, 2, ENDS, ALL},
    {LB_TRSM, 70000, {2, 12}, 1, ENDS, ALL},
    {LB_TRSM, 35000, {17, 2}, 1, ENDS, ALL},
    {LB_TRSM, 1, {2, 600000}, 1, ENDS, ALL},
    {LB_POTRF, 70000, {2}, 1, F32, ALL},
    {LB_WEIGHTED_SUM, 70000, {1, 2, 1}, 1, F64, ALL},
    {LB_LAYER_NORM, 70000, {2}, 1, F32, ALL},
};
