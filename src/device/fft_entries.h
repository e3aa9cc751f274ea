/* What the transforms' kernels share: complex numbers in global memory, and a thread's place. */
#pragma once

#include "lanes/single_pack.h"

/* An entry of a workspace, which moves at once. */
typedef struct __attribute__((aligned(PICK(8, 16)))) {
    scalar re, im;
} entry;

INLINE pack entry_in(LB_GLOBAL const entry *x, lb_i64 i)
{
    const entry z = x[i];
    return pack_of(z.re, z.im);
}

INLINE void set_entry(LB_GLOBAL entry *x, lb_i64 i, pack z)
{
    const entry whole = {only_lane(z.re), only_lane(z.im)};
    LB_STORE(x + i, whole);
}

INLINE lb_i64 thread_number(lb_fft_launch p)
{
    return (p.first_group + LB_GROUP) * LB_FFT_GROUP + LB_THREAD;
}
