/* Attention, which is softmax(scores) v. The host and the device kernels share this file.

   A score starts as an entry of q k^T, in the products' order. It is multiplied by the scale, and
   then a mask of floats is added. It is -infinity where a boolean mask is false, and in causal
   attention where the key comes after the query. The softmax is that of sums/softmax_formulas.h,
   and the last product is a weighted sum, which is correctly rounded and has no terms of weight 0.

   So a key that is masked changes nothing, whatever it and its value hold, and may be left out. */
#pragma once

#include "lanes/lanes.h"

/* With no mask, `entry` is a boolean 1. */
INLINE real score_of(real product, real scale, real entry, int is_boolean)
{
    return is_boolean ? choose(is_zero(entry), -INF, product * scale) : product * scale + entry;
}
