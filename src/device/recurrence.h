/* The kernel of the recurrence, for OpenCL and CUDA. A thread takes a line. */
#pragma once

#include "scans/formulas.h"

INLINE lb_i64 index_in_view(lb_scan_view v, lb_i64 line, lb_i64 i)
{
    return v.first + line * v.stride + i * v.step;
}

INLINE cplx element_in(LB_GLOBAL const scalar *x, lb_i64 i, int parts)
{
    return make_cplx(splat(x[i * parts]), parts == 2 ? splat(x[2 * i + 1]) : K(0.0));
}

LB_KERNEL_OF(LB_SCAN_GROUP, recurrence_kernel)
(lb_scan_launch p, LB_GLOBAL const scalar *a, LB_GLOBAL const scalar *b, LB_GLOBAL scalar *out,
 LB_GLOBAL lb_i64 *exponents)
{
    const lb_i64 line = (p.first_group + LB_GROUP) * LB_SCAN_GROUP + LB_THREAD;
    unbounded y = unbounded_one();
    for (lb_i64 i = 0; line < p.lines && i < p.n; i++) {
        const cplx factor = element_in(a, index_in_view(p.a, line, i), p.parts);
        const cplx term = p.has_b ? element_in(b, index_in_view(p.b, line, i), p.parts) : factor;
        y = next_in_recurrence(y, factor, term, p.has_b, p.parts == 2);
        for (int part = 0; part < p.parts; part++)
            out[index_in_view(p.y, line, i) * p.parts + part] = only_lane(
                recurrence_result(part ? y.im.hi : y.re.hi, y.exponent.hi, p.has_exponent));
        if (p.has_exponent)
            exponents[index_in_view(p.exponent, line, i)] =
                (lb_i64)only_lane(y.exponent.hi) + (lb_i64)only_lane(y.exponent.lo);
    }
}
