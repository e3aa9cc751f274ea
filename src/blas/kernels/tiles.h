/* A tile is a square of a matrix, with one of its columns in each of REG_ROWS registers. A
   product's terms go across it, so that each lane adds those of its own row in their order. */
#pragma once

#include "blas/kernels/entries.h"

/* What lies beyond so many rows and columns is not read, and is zero. */
INLINE void load_tile(const stored *a, int64_t lda, int64_t rows, int64_t columns,
                      reg tile[REG_ROWS])
{
    UNROLL
    for (int k = 0; k < REG_ROWS; k++)
        tile[k] = k < columns ? load_entries(a + k * lda, rows) : reg_splat(0);
}

INLINE reg plus_terms(reg sum, const reg tile[REG_ROWS], const packed_multiplier *x, int64_t count)
{
    UNROLL
    for (int k = 0; k < REG_ROWS; k++)
        if (k < count)
            sum = add_multiple(tile[k], load_multiplier(x + k), sum, false);
    return sum;
}

/* Makes entries of x into multipliers, for entries of A that are to be conjugated or not. */
OUT_OF_LINE void pack_vector(packed_multiplier *restrict to, const stored *restrict x, int64_t inc,
                             int64_t count, bool conjugated)
{
    int64_t i = 0;
    for (; LB_PARTS == 1 && inc == 1 && i + REG_ROWS <= count; i += REG_ROWS)
        reg_store(to + i, reg_load(x + i));
    for (; i < count; i++)
        pack_multiplier(to + i, multiplier_of(x[i * inc], sign_for(conjugated), false));
}
