/* Moves the entries of vectors and columns to and from registers. */
#pragma once

#include "blas/kernels.h"
#include "lanes/more_registers.h"
#include "matrix/multiplier.h"

/* A strip of a vector has so many entries, so that a few strips fit the first cache and the stack.
 */
enum { STRIP = 8192 / sizeof(stored) };

/* With `count` a constant 1, the entry fills the register. Otherwise the rest of it is zero. */
INLINE reg load_entries(const stored *at, int64_t count)
{
    if (__builtin_constant_p(count) && count == 1)
        return LB_PARTS == 1 ? reg_splat(at->part[0]) : reg_load_pair((const void *)at);
    if (__builtin_constant_p(count) && count == REG_ROWS)
        return reg_load(at);
    return reg_load_first(at, (int)count * LB_PARTS);
}

INLINE void store_entries(stored *at, int64_t count, reg entries)
{
    /* NOLINTNEXTLINE(misc-redundant-expression): a scalar register has one row */
    if (__builtin_constant_p(count) && (count == 1 || count == REG_ROWS))
        memcpy(at, &entries, (size_t)count * sizeof(stored));
    else
        reg_store_first(at, (int)count * LB_PARTS, entries);
}

OUT_OF_LINE void copy_entries(stored *to, int64_t to_inc, const stored *from, int64_t from_inc,
                              int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        to[i * to_inc] = from[i * from_inc];
}

/* Ends some panels for `rows` entries of y. Each panel's sums begin so many registers apart. */
OUT_OF_LINE void add_panels(const struct matrix_vector *p, int64_t first, int64_t rows,
                            const reg *sums, int64_t panels, int64_t apart)
{
    const multiplier alpha = multiplier_of(*(const stored *)p->alpha, 1, true);
    const int64_t inc = p->incy;
    stored *y = (stored *)p->y + first * inc, copy[REG_ROWS] = {0};
    for (int64_t i = 0; i < rows; i += REG_ROWS, sums++) {
        const int64_t count = least(rows - i, REG_ROWS);
        const bool is_whole = inc == 1 && count == REG_ROWS;
        if (inc != 1)
            copy_entries(copy, 1, y + i * inc, inc, count);
        stored *at = inc == 1 ? y + i : copy;
        reg entries = is_whole ? reg_load(at) : load_entries(at, count);
        for (int64_t k = 0; k < panels; k++)
            entries = add_multiple(sums[k * apart], alpha, entries, true);
        entries = reg_canonical(entries);
        is_whole ? reg_store(at, entries) : store_entries(at, count, entries);
        if (inc != 1)
            copy_entries(y + i * inc, inc, copy, 1, count);
    }
}
