/* The lines of a transform's input or results on the CPU, and copies between their layouts. */
#pragma once

#include "fft/plan.h"
#include "lanes/packs.h"
#include "runtime/counts.h"

/* An element is `parts` scalars. */
struct side {
    scalar *at;
    lb_i64 step, stride, length;
    int parts;
};

INLINE struct side side_of(const lb_fft_plan *plan, struct fft_lines x, bool is_real)
{
    const bool is_half = plan->operation != LB_FFT && !is_real;
    return (struct side){x.at, x.step, x.stride, is_half ? plan->n / 2 + 1 : plan->n, 2 - is_real};
}

INLINE struct side from_line(struct side x, lb_i64 line)
{
    x.at += line * x.stride * x.parts;
    return x;
}

INLINE void copy_elements(int parts, struct side to, struct side from, lb_i64 lines)
{
    const lb_i64 to_stride = to.stride * to.parts, from_stride = from.stride * from.parts;
    for (lb_i64 i = least(to.length, from.length); i--;) {
        _Pragma("GCC unroll 4") for (lb_i64 line = 0; line < lines; line++) memcpy(
            to.at + line * to_stride, from.at + line * from_stride, (size_t)parts * sizeof(scalar));
        to.at += i ? to.step * to.parts : 0;
        from.at += i ? from.step * from.parts : 0;
    }
}

/* As many elements as both sides have. If either is real, only the real parts are copied. */
OUT_OF_LINE void copy_lines(struct side to, struct side from, lb_i64 lines)
{
    if (from.parts == 2 && to.parts == 2)
        copy_elements(2, to, from, lines);
    else
        copy_elements(1, to, from, lines);
}
