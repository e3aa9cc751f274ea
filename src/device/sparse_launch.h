/* Describes one launch of a sparse product's kernel. The host and the kernels share this file. */
#pragma once

#include "product/shape.h"

enum { LB_SPARSE_GROUP = 128 };

/* The grid goes through a member's terms in the launch that links them, and through its lists'
   columns in the one that adds. Its second axis is the batch. A vector's step is its view's `row`.

   The workspace starts as zeros. A member's part has a word that says whether it has a fault, the
   heads of its lists, and each term's link. A head or a link is one more than a term's number. */
typedef struct {
    lb_i64 m, d, k, n, lists;
    lb_i64 part; /* the words from one member's part to the next, or 0 if they share it */
    lb_view x, source, target, weight, divisor, y, fault;
    lb_i64 first_group[2];
    int type, links, accumulates, has_weight, has_divisor, has_fault;
    int by_columns; /* whether neighbouring threads take neighbouring lists */
} lb_sparse_launch;
