/* The terms of a sparse product, grouped by the row that they go to. */
#pragma once

#include "operations/problem.h"

struct term {
    lb_i64 source, target;
    double weight;
};

/* Its terms begin where those of the one before it end. */
struct segment {
    lb_i64 target, end, divisor;
};

/* Terms whose weight is zero are left out, and no segment is empty. */
struct segments {
    struct term *terms;
    struct segment *list;
    lb_i64 term_count, count;
};

static inline bool shares_terms(const struct sparse_product *p)
{
    return !(p->source.stride | p->target.stride | p->weight.stride | p->divisor.stride);
}

/* Takes room for the terms of any one member. `terms` is null if there is none. */
struct segments lb_new_segments(const struct sparse_product *p);
void lb_find_segments(const struct sparse_product *p, lb_i64 member, struct segments *s);
