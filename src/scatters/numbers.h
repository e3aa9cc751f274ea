/* Single numbers of the types that f32 holds. Callers make the type a constant. */
#pragma once

#include <lastbit/lastbit.h>

#include "lanes/inline.h"

INLINE float get_single(const void *x, lb_i64 i, int type)
{
    return type == LB_TYPE_BF16  ? lb_f32_from_bf16(((const lb_bf16 *)x)[i])
           : type == LB_TYPE_F16 ? lb_f32_from_f16(((const lb_f16 *)x)[i])
                                 : ((const float *)x)[i];
}

INLINE void put_rounded(void *y, lb_i64 i, double value, int type)
{
    if (type == LB_TYPE_BF16)
        ((lb_bf16 *)y)[i] = lb_bf16_from_f64(value);
    else if (type == LB_TYPE_F16)
        ((lb_f16 *)y)[i] = lb_f16_from_f64(value);
    else
        ((float *)y)[i] = (float)value;
}
