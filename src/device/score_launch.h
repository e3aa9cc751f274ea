/* Describes the launches of the kernels that make attention's scores and their gradients. The host
 * and the kernels share this file. */
#pragma once

#include "product/shape.h"

enum { LB_SCORE_GROUP = 128 };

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
    int width;      /* the threads along a row, a power of two. Each has a bundle */
} lb_score_launch;

/* What becomes of each entry of c. The names are those of attention/score.h. */
enum {
    LB_SEEN_WEIGHTS,    /* a has the scores, and c their softmax */
    LB_IF_WEIGHTED,     /* a is p, and c is dp */
    LB_SCORE_GRADIENTS, /* the same, where b has each row's dot(p, dp) */
    LB_ADDED_PARTS      /* c += a b, from the products of its parts */
};

/* All four matrices are in one workspace. Each thread has a bundle of a row of c, which is m by n.
   The grid goes through those, and through the batch. */
typedef struct {
    lb_i64 m, n, k;
    lb_view a, b, c;
    lb_view parts;  /* a batch of each member's in turn */
    lb_i64 in_part; /* the terms of each but the last */
    lb_i64 width;   /* the threads along a row */
    lb_i64 first_group[2];
    lb_u64_ scale;
    int step;
} lb_gradient_launch;
