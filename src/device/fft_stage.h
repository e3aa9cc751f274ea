/* The kernel of one stage of butterflies, from one workspace to another, in Stockham's order: entry
   k of every transform so far comes before entry k + 1 of any. A thread takes a butterfly, or two
   results of a large one. */
#pragma once

#include "device/fft_entries.h"
#include "fft/butterflies.h"

/* Input j is at source + j apart, and result q at target + q count. */
typedef struct {
    lb_i64 source, apart, target, count, turn;
} butterfly_place;

INLINE pack twiddled(LB_GLOBAL const entry *table, LB_GLOBAL const entry *from, butterfly_place at,
                     int j)
{
    const pack x = entry_in(from, at.source + j * at.apart);
    return j && at.apart < at.count ? pack_times(x, entry_in(table, j * at.turn)) : x;
}

INLINE void whole_butterfly(int radix, LB_GLOBAL const entry *table, LB_GLOBAL const entry *from,
                            LB_GLOBAL entry *to, butterfly_place at)
{
    pack x[LB_FFT_LARGEST_IN_THREAD];
    multiplier w[LB_FFT_LARGEST_IN_THREAD / 2 + 1];
    UNROLL
    for (int k = 0; 2 * k <= radix; k++)
        w[k] = entry_in(table, k * at.count);
    UNROLL
    for (int j = 0; j < radix; j++)
        x[j] = twiddled(table, from, at, j);
    small_butterfly(radix, x, w);
    UNROLL
    for (int q = 0; q < radix; q++)
        set_entry(to, at.target + q * at.count, x[q]);
}

INLINE void two_results(int radix, int generator, int q, LB_GLOBAL const entry *table,
                        LB_GLOBAL const entry *from, LB_GLOBAL entry *to, butterfly_place at)
{
    odd_sums block = odd_sums_from(twiddled(table, from, at, 0)), total = block;
    ROLLED
    for (int a = 1, j = 1; 2 * a < radix; a++) {
        pack sum = twiddled(table, from, at, j), difference = twiddled(table, from, at, radix - j);
        butterfly_of_two(&sum, &difference);
        block = with_term(block, sum, difference, entry_in(table, j * q % radix * at.count));
        j = radix > SMALL_RADIX ? j * generator % radix : j + 1;
        if (a % TERMS_IN_BLOCK == 0 || a == radix / 2) {
            total = a > TERMS_IN_BLOCK ? with_block(total, block) : block;
            block = odd_sums_from(pack_of(0, 0));
        }
    }
    set_entry(to, at.target + q * at.count, q ? odd_result(total) : total.cosines);
    if (q)
        set_entry(to, at.target + (radix - q) * at.count, mirrored_odd_result(total));
}

LB_KERNEL_OF(LB_FFT_GROUP, fft_stage_kernel)
(lb_fft_launch p, LB_GLOBAL const entry *table, LB_GLOBAL const entry *from, LB_GLOBAL entry *to)
{
    const lb_i64 line = thread_number(p) / p.items;
    if (line >= p.lines)
        return;
    const unsigned item = (unsigned)(thread_number(p) - line * p.items);
    const unsigned count = (unsigned)p.m / (unsigned)p.radix, apart = count / (unsigned)p.rows;
    const unsigned butterfly = item % count, turn = butterfly - butterfly % apart;
    const lb_i64 target = line * p.m + butterfly;
    const butterfly_place at = {target + (lb_i64)turn * (p.radix - 1), apart, target, count, turn};
    switch (p.radix) { /* clang-format off */
    case 2: whole_butterfly(2, table, from, to, at); break;
    case 3: whole_butterfly(3, table, from, to, at); break;
    case 4: whole_butterfly(4, table, from, to, at); break;
    case 5: whole_butterfly(5, table, from, to, at); break;
    case 7: whole_butterfly(7, table, from, to, at); break;
    case 8: whole_butterfly(8, table, from, to, at); break;
    case 9: whole_butterfly(9, table, from, to, at); break;
    default: two_results(p.radix, p.generator, (int)(item / count), table, from, to, at);
    } /* clang-format on */
}
