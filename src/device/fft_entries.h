/* What the transforms' kernels share: complex numbers in global memory, and a thread's place. */
#pragma once

#include "lanes/single_pack.h"

INLINE pack entry_in(LB_GLOBAL const scalar *x, lb_i64 i)
{
    return pack_of(x[2 * i], x[2 * i + 1]);
}

INLINE void set_entry(LB_GLOBAL scalar *x, lb_i64 i, pack z)
{
    x[2 * i] = only_lane(z.re);
    x[2 * i + 1] = only_lane(z.im);
}

INLINE lb_i64 thread_number(lb_fft_launch p)
{
    return (p.first_group + LB_GROUP) * LB_FFT_GROUP + LB_THREAD;
}
