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

/* Ends a panel for `count` entries of y, which are at most a register's worth. */
OUT_OF_LINE void add_to_vector(stored *y, int64_t inc, int64_t count, const stored *alpha, reg sum)
{
    stored copy[REG_ROWS], *at = inc == 1 ? y : copy;
    if (inc != 1)
        copy_entries(copy, 1, y, inc, count);
    sum = add_multiple(sum, multiplier_of(*alpha, 1, true), load_entries(at, count), true);
    store_entries(at, count, reg_canonical(sum));
    if (inc != 1)
        copy_entries(y, inc, copy, 1, count);
}
