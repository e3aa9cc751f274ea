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

/* Some rows of a strip's weights, from row `first` and term `top` on. Entry (i, p) of those is
   weights[i + p pitch]. */
struct wide_panel {
    lb_i64 first, rows, top, depth, pitch;
    double *weights;
};

/* v's room holds a strip's sums too. The first of these adds to them. The second ends them as a
   wider_product would, given the sum of each row's squares, and clears them for the next strip. */
typedef void panel_adder(const struct wide_panel *a, const struct wide_values *v);
typedef lb_status strip_rounder(const struct weighted_sum *w, const double squares[STRIP],
                                const struct wide_values *v);

/* Makes each NaN in a row of c again from the terms that count, and each zero +0. */
lb_status lb_mend_weighted_row(const struct weighted_sum *w, lb_i64 member, lb_i64 row);
