/* Attention, which is softmax(scores) v. The host and the device kernels share this file.

   A score starts as an entry of q k^T, in the products' order. It is multiplied by the scale, and
   then a mask of floats is added. It is -infinity where a boolean mask is false, and in causal
   attention where the key comes after the query. The softmax is that of sums/softmax_formulas.h,
   and the last product is a weighted sum, which is correctly rounded and has no terms of weight 0.

   So a key that is masked changes nothing, whatever it and its value hold, and may be left out.

   With g the gradient of the result, and p the weights, the other gradients are

       dp = g v^T,    ds = p (dp - dot(p, dp)) scale,    dq = ds k,    dk = ds^T q,    dv = p^T g.

   Each row's dot product is correctly rounded, and dp and dq are in the products' order. So are dk
   and dv, except that a panel's sum is the sum, in order, of those of its four strips of queries.
   Their terms often have one sign or fall in size, and then shorter chains lose less. A term is
   left out wherever its factor from p or ds is zero. */
#pragma once

#include "lanes/lanes.h"

/* With no mask, `entry` is a boolean 1. */
INLINE real score_of(real product, real scale, real entry, int is_boolean)
{
    return is_boolean ? choose(is_zero(entry), -INF, product * scale) : product * scale + entry;
}

/* A key that a query does not see has no weight, even in a row whose softmax is NaN. */
INLINE real seen_weight(real softmax, real score) { return zero_where(eq(score, -INF), softmax); }

INLINE real if_weighted(real p, real x) { return zero_where(is_zero(p), x); }

INLINE real score_gradient(real p, real dp, real mean, real scale)
{
    return if_weighted(p, p * (dp - mean) * scale);
}
