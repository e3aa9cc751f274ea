#pragma once

#include "operations/problem.h"

/* The quick step of one member of a weighted sum in f32, which leaves NaN in the entries that
   bound.h does not decide. Each build has one. */
typedef lb_status wider_product(const struct weighted_sum *w, lb_i64 member, bool *leaves_any);
