/* Describes one launch of the kernel that makes attention's scores. The host and the kernels share
   this file. */
#pragma once

#include "product/shape.h"

/* The threads in a work-group, and the entries that each takes. */
enum { LB_SCORE_GROUP = 128, LB_SCORES_OF_THREAD = 4 };

/* Each entry of `to` becomes the score of one of `from`, which is m by n. With no mask and a scale
   of 1 that is a copy, which may change the type. The grid goes across the matrix, down it and
   through the batch. */
typedef struct {
    lb_i64 m, n;
    lb_i64 reach; /* row i is masked from column i + reach on */
    lb_view from, mask, to;
    lb_i64 first_group[3];
    lb_u64_ scale; /* its bits in the kernel's precision */
    int from_type, mask_type, to_type;
    int is_boolean; /* as it is with no mask, whose type is 0 */
    int width;      /* the threads along a row, a power of two */
} lb_score_launch;
