/* The two steps of a weighted sum on the CPU. */
#pragma once

#include "operations/problem.h"

/* Does one member in f32, by the quick step of bound.h wherever that decides. Each build has one.
 */
typedef lb_status wider_product(const struct weighted_sum *w, lb_i64 member);

/* Makes each NaN in a row of c again from the terms that count, and each zero +0. */
lb_status lb_mend_weighted_row(const struct weighted_sum *w, lb_i64 member, lb_i64 row);
