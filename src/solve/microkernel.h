/* The microkernel multiplies a micro-panel of L, which has MR rows, by a micro-panel of X, which
   has NR right-hand sides. The MR by NR tile of sums stays in registers.

   A micro-panel of X is an array of elements, one for each row, with a right-hand side in each
   lane. A micro-panel of L is stored column after column. A complex column a is stored as a and
   then i a. Taken part by part, multiply_add is then a real product of twice the size, so one real
   microkernel serves both. This is Van Zee's "1m" method. */
#pragma once

#include "solve/pack_lanes.h"

enum {
    /* The tile takes three quarters of the registers on x86-64. */
    MR = (sizeof(real) == 128 ? 12 : 6) / LB_PARTS,
    /* A packed column has this many entries, and the tile has as many real rows. */
    PACKED_COLUMN = MR * LB_PARTS,
    /* From one micro-panel of L to the next. The gap keeps them in different sets of the cache. */
    MICRO_PANEL = (PANEL + 8) * PACKED_COLUMN
};

/* Sums the products with the first `columns` columns, in order and starting from zero. */
INLINE void microkernel(const stored *l, const element *x, int64_t columns, element tile[MR])
{
    carried sum[PACKED_COLUMN];
    UNROLL
    for (int r = 0; r < PACKED_COLUMN; r++)
        sum[r] = carry(K(0.0));
    const scalar *a = (const scalar *)l;
#pragma GCC unroll 2
    for (const real *row = (const real *)x; row < (const real *)(x + columns);
         row++, a += PACKED_COLUMN) {
        UNROLL
        for (int r = 0; r < PACKED_COLUMN; r++)
            sum[r] = carry(fma(splat(a[r]), *row, carried_value(sum[r])));
    }
    UNROLL
    for (int r = 0; r < PACKED_COLUMN; r++)
        ((real *)tile)[r] = carried_value(sum[r]);
}
