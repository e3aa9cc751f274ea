/* The exact step of a sparse product, which the host and the device kernels share. */
#pragma once

#include "sums/rounding.h"

/* A divisor is exact in f64. */
INLINE int is_divisor(lb_i64 n) { return n > 0 && n <= (lb_i64)1 << 53; }

INLINE lb_u64_ entry_pattern(exact_sum *s, lb_i64 divisor, int type)
{
    return exact_result(s, divisor > 1 ? LB_MEAN : LB_SUM, divisor, format_of(type));
}
