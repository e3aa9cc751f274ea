/* The two steps of a weighted sum on the CPU. */
#pragma once

#include "attention/strip_size.h"
#include "operations/problem.h"

/* Does one member in f32, by the quick step of bound.h wherever that decides. Each build has one.
 */
typedef lb_status wider_product(const struct weighted_sum *w, lb_i64 member);

/* A b of k rows and n columns, widened. The room has wide_rows(k) rows of whole vectors of f64. */
struct wide_values {
    lb_i64 k, n;
    void *room;
};

static inline lb_i64 wide_rows(lb_i64 k) { return k + 1 + STRIP; }

/* b lies by rows. */
typedef void values_widener(const struct strided *b, const struct wide_values *v);

/* A wider_product for the one member of a strip, whose a has the steps 1 and STRIP. Its b is the
   first rows of v. */
typedef lb_status strip_product(const struct weighted_sum *w, const struct wide_values *v);

/* Makes each NaN in a row of c again from the terms that count, and each zero +0. */
lb_status lb_mend_weighted_row(const struct weighted_sum *w, lb_i64 member, lb_i64 row);
