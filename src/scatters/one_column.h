/* A short cut for a scatter of single numbers, which needs no sort. */
#pragma once

#include "operations/problem.h"

/* It needs room for n doubles, so that must be in proportion to the terms. */
static inline bool suits_one_column(const struct sparse_product *p)
{
    return p->d == 1 && p->x.type != LB_TYPE_F64 && !p->weight.type && !p->divisor.type &&
           p->n / 16 <= p->k;
}

/* Adds a member's terms in f64. It changes nothing, and returns false, unless every sum is exact.
 */
bool lb_add_one_column(const struct sparse_product *p, lb_i64 member, double sums[]);
