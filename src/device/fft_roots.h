/* The kernel that fills a transform's table, up to its filter. A thread takes an entry. */
#pragma once

#include "device/fft_entries.h"
#include "fft/butterflies.h"
#include "fft/roots.h"

LB_KERNEL_WITH(LB_FFT_GROUP, 4, fft_roots_kernel)(lb_fft_launch p, LB_GLOBAL entry *table)
{
    const lb_i64 i = thread_number(p), j = i - p.chirp;
    if (i >= p.items)
        return;
    const lb_i64 order = i < p.tangles ? p.m : 2 * p.n;
    const octant_place at = place_of_root(i < p.tangles ? i
                                          : j < 0       ? i - p.tangles
                                                        : j * j % order,
                                          order);
    const cplx point = octant_point((word)at.a, (unsigned)order);
    const pack w = root_from(at.eighth, point);
    set_entry(table, i, i >= p.tangles && j < 0 ? tangle_of(w) : w);
}
