/* iamax: the first entry of the largest size, which for a complex one is |re| + |im|. As in
   Netlib's BLAS, a NaN wins if it comes first, and is passed over anywhere else. */
#pragma once

#include "blas/kernels/entries.h"

INLINE scalar size_of_entry(const stored *x)
{
    return LB_PARTS == 1 ? abs(x->part[0]) : abs(x->part[0]) + abs(x->part[LB_PARTS - 1]);
}

INLINE reg sizes_at(const stored *x, int64_t count)
{
    const reg parts = reg_abs(load_entries(x, count));
    return LB_PARTS == 1 ? parts : reg_fma(reg_swap_pairs(parts), reg_splat(1), parts);
}

INLINE scalar largest_size(const stored *x, int64_t n)
{
    enum { CHAINS = 4 };
    reg best[CHAINS] = {0};
    int64_t i = 0;
    for (; i + CHAINS * REG_ROWS <= n; i += CHAINS * REG_ROWS) {
        UNROLL
        for (int k = 0; k < CHAINS; k++)
            best[k] = reg_max(sizes_at(x + i + k * REG_ROWS, REG_ROWS), best[k]);
    }
    for (; i < n; i += REG_ROWS)
        best[0] = reg_max(sizes_at(x + i, least(n - i, REG_ROWS)), best[0]);
    return reg_largest(reg_max(reg_max(best[0], best[1]), reg_max(best[2], best[3])));
}

/* The place of the first entry that has a size, which one of them does. */
INLINE int64_t place_of_size(const stored *x, int64_t n, scalar size)
{
    for (int64_t i = 0;; i += REG_ROWS) {
        const int lane = reg_find(sizes_at(x + i, least(n - i, REG_ROWS)), size);
        if (lane < REG_LANES)
            return i + lane / LB_PARTS;
    }
}

/* The search for the place reads only the block that has the largest size. */
static int64_t largest(int64_t n, const void *vector, int64_t inc)
{
    const stored *x = vector;
    const int64_t block = inc == 1 ? 32 * REG_ROWS : 1;
    scalar best = size_of_entry(x);
    int64_t at = 0;
    if (is_nan(best))
        return 0;
    for (int64_t i = 0; i < n; i += block) {
        const scalar size =
            inc == 1 ? largest_size(x + i, least(block, n - i)) : size_of_entry(x + i * inc);
        at = size > best ? i : at;
        best = max(size, best);
    }
    return inc == 1 ? at + place_of_size(x + at, n - at, best) : at;
}
