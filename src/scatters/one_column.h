/* A short cut for a scatter of single numbers, which needs no sort. */
#pragma once

#include "operations/problem.h"

/* A sum in f64, and a bound on what its additions have lost. That is -0 until it has a term. */
struct column_sum {
    double sum, lost;
};

/* It needs room for n sums, so that must be in proportion to the terms. */
static inline bool suits_one_column(const struct sparse_product *p)
{
    return p->d == 1 && p->x.type != LB_TYPE_F64 && !p->weight.type && !p->divisor.type &&
           p->n / 16 <= p->k;
}

/* Adds a member's terms in f64. It changes nothing, and returns false, if an index is out of range
   or the rounding of a sum is left open. */
bool lb_add_one_column(const struct sparse_product *p, lb_i64 member, struct column_sum sums[]);
