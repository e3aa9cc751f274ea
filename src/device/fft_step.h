/* The kernel of a transform's steps before, between and after its stages. A thread takes an entry.
   src/fft/real.h and bluestein.h explain them. */
#pragma once

#include "device/fft_entries.h"
#include "fft/butterflies.h"

INLINE lb_i64 index_in_line(lb_fft_view v, lb_i64 line, lb_i64 i)
{
    return v.first + line * v.stride + i * v.step;
}

/* Two numbers of a caller's array may be `step` apart, and need not be aligned as an entry is. */
INLINE int is_entry(LB_GLOBAL const scalar *x, lb_i64 step)
{
    return step == 1 && (size_t)x % sizeof(entry) == 0;
}

INLINE pack pair_at(LB_GLOBAL const scalar *x, lb_i64 step)
{
    return is_entry(x, step) ? entry_in((LB_GLOBAL const entry *)x, 0) : pack_of(x[0], x[step]);
}

INLINE void set_pair(LB_GLOBAL scalar *x, lb_i64 step, pack z)
{
    if (is_entry(x, step)) {
        set_entry((LB_GLOBAL entry *)x, 0, z);
    } else {
        x[0] = only_lane(z.re);
        x[step] = only_lane(z.im);
    }
}

/* Entry k, for 0 < k < n, from the entries k and n - k. */
INLINE pack untangled(lb_fft_launch p, LB_GLOBAL const entry *table, lb_i64 k, pack z, pack mirror)
{
    if (2 * k <= p.n)
        untangle(&z, &mirror, entry_in(table, p.tangles + k));
    else
        untangle(&mirror, &z, entry_in(table, p.tangles + p.n - k));
    return z;
}

INLINE pack input_entry(lb_fft_launch p, LB_GLOBAL const entry *table, LB_GLOBAL const scalar *x,
                        lb_i64 line, lb_i64 j)
{
    const lb_i64 here = index_in_line(p.x, line, j), there = index_in_line(p.x, line, p.n - j);
    const pack in = part_scales(1, p.form == LB_FFT_COMPLEX ? p.flag : !p.flag);
    if (p.form == LB_FFT_HALVED_FROM_REAL)
        return pair_at(x + here + j * p.x.step, p.x.step);
    if (p.form == LB_FFT_WHOLE_FROM_REAL)
        return pack_of(x[here], 0);
    if (p.form == LB_FFT_WHOLE_TO_REAL && (!j || 2 * j == p.n))
        return pack_of(x[2 * here], 0);
    if (p.form == LB_FFT_WHOLE_TO_REAL && 2 * j > p.n)
        return pack_conj(scaled_parts(pair_at(x + 2 * there, 1), in));
    if (p.form != LB_FFT_HALVED_TO_REAL)
        return scaled_parts(pair_at(x + 2 * here, 1), in);
    const pack z = scaled_parts(pair_at(x + 2 * here, 1), in),
               mirror = scaled_parts(pair_at(x + 2 * there, 1), in);
    return j ? untangled(p, table, j, z, mirror)
             : make_cplx((z.re + mirror.re) * K(0.5), (mirror.re - z.re) * K(0.5));
}

INLINE pack result_entry(lb_fft_launch p, LB_GLOBAL const entry *table, LB_GLOBAL const entry *work,
                         lb_i64 line, lb_i64 k)
{
    const pack z = entry_in(work, line * p.m + k);
    return p.m == p.n ? z : pack_times(pack_conj(z), entry_in(table, p.chirp + k));
}

INLINE void store_result(lb_fft_launch p, LB_GLOBAL const entry *table, LB_GLOBAL const entry *work,
                         LB_GLOBAL scalar *y, lb_i64 line, lb_i64 k)
{
    const real by = from_bits((word)p.scale);
    const lb_i64 here = index_in_line(p.y, line, k);
    pack z = result_entry(p, table, work, line, k < p.n ? k : 0);
    if (p.form == LB_FFT_HALVED_TO_REAL) {
        set_pair(y + here + k * p.y.step, p.y.step,
                 finished(z, part_scales(only_lane(by + by), 1)));
        return;
    }
    if (p.form == LB_FFT_HALVED_FROM_REAL && k && k < p.n)
        z = untangled(p, table, k, z, result_entry(p, table, work, line, p.n - k));
    else if (p.form == LB_FFT_HALVED_FROM_REAL)
        z = make_cplx(k ? z.re - z.im : z.re + z.im, K(0.0));
    else if (p.form == LB_FFT_WHOLE_FROM_REAL && (!k || 2 * k == p.n))
        z.im = K(0.0);
    z = finished(z, part_scales(only_lane(by), p.flag));
    if (p.form == LB_FFT_WHOLE_TO_REAL)
        y[here] = only_lane(z.re);
    else
        set_pair(y + 2 * here, 1, z);
}

LB_KERNEL_OF(LB_FFT_GROUP, fft_step_kernel)
(lb_fft_launch p, LB_GLOBAL entry *table, LB_GLOBAL entry *work, LB_GLOBAL const scalar *x,
 LB_GLOBAL scalar *y)
{
    const lb_i64 i = thread_number(p), line = i / p.items, k = i - line * p.items;
    const lb_i64 mirror = k ? p.m - k : 0, nearer = k < mirror ? k : mirror;
    if (line >= p.lines)
        return;
    if (p.action == LB_FFT_LOAD) {
        const pack z = k < p.n ? input_entry(p, table, x, line, k) : pack_of(0, 0);
        set_entry(work, i, k < p.n && p.m > p.n ? pack_times(z, entry_in(table, p.chirp + k)) : z);
    } else if (p.action == LB_FFT_LOAD_CHIRP) {
        set_entry(work, k,
                  nearer < p.n ? pack_conj(entry_in(table, p.chirp + nearer)) : pack_of(0, 0));
    } else if (p.action == LB_FFT_KEEP_FILTER) {
        set_entry(table, p.filter + k,
                  filter_entry(entry_in(work, k), entry_in(work, mirror), p.m));
    } else if (p.action == LB_FFT_FILTER) {
        set_entry(work, i, pack_conj(pack_times(entry_in(work, i), entry_in(table, p.filter + k))));
    } else {
        store_result(p, table, work, y, line, k);
    }
}
