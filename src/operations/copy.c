#include "operations/copy.h"

#include <string.h>

#include <lastbit/lastbit.h>

#include "lanes/inline.h"

INLINE float single_at(const void *x, lb_i64 i, int type)
{
    return type == LB_TYPE_BOOL   ? (float)(((const unsigned char *)x)[i] != 0)
           : type == LB_TYPE_BF16 ? lb_f32_from_bf16(((const lb_bf16 *)x)[i])
           : type == LB_TYPE_F16  ? lb_f32_from_f16(((const lb_f16 *)x)[i])
                                  : ((const float *)x)[i];
}

INLINE void gather(lb_i64 n, struct line x, void *restrict to, int wide)
{
    for (lb_i64 i = 0; wide == LB_TYPE_F32 && i < n; i++)
        ((float *)to)[i] = single_at(x.at, i * x.step, x.type);
    for (lb_i64 i = 0; wide == LB_TYPE_F64 && i < n; i++)
        ((double *)to)[i] = x.type == LB_TYPE_F64 ? ((const double *)x.at)[i * x.step]
                                                  : (double)single_at(x.at, i * x.step, x.type);
}

void lb_gather_line(lb_i64 n, struct line from, void *to, int wide)
{
    const bool is_run = from.step == 1 && n > 0;
    if (is_run && from.type == wide)
        memcpy(to, from.at, (size_t)(n * size_of(wide)));
    else if (is_run && from.type == LB_TYPE_BF16 && wide == LB_TYPE_F32)
        lb_f32_from_bf16_array((size_t)n, from.at, to);
    else if (is_run && from.type == LB_TYPE_F16 && wide == LB_TYPE_F32)
        lb_f32_from_f16_array((size_t)n, from.at, to);
    else if (is_run && from.type == LB_TYPE_BOOL) /* which compilers vectorise */
        gather(n, (struct line){from.at, LB_TYPE_BOOL, 1}, to, wide);
    else
        gather(n, from, to, wide);
}

void lb_scatter_line(lb_i64 n, const void *from, struct line to)
{
    const float *singles = from;
    if (to.step == 1 && to.type == LB_TYPE_BF16)
        lb_bf16_from_f32_array((size_t)n, singles, to.at);
    else if (to.step == 1 && to.type == LB_TYPE_F16)
        lb_f16_from_f32_array((size_t)n, singles, to.at);
    else
        for (lb_i64 i = 0; i < n; i++)
            if (to.type == LB_TYPE_BF16)
                ((lb_bf16 *)to.at)[i * to.step] = lb_bf16_from_f32(singles[i]);
            else if (to.type == LB_TYPE_F16)
                ((lb_f16 *)to.at)[i * to.step] = lb_f16_from_f32(singles[i]);
            else if (to.type == LB_TYPE_F32)
                ((float *)to.at)[i * to.step] = singles[i];
            else
                ((double *)to.at)[i * to.step] = ((const double *)from)[i];
}
