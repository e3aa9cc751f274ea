/* The microkernel of gemm, trsm and Cholesky. It multiplies up to MR rows of a matrix by a
   micro-panel of NR columns, and keeps the tile of sums in registers.

   A micro-panel is an array of elements, one for each of its rows, with a column in each lane. The
   entries of the other factor are broadcast one by one, so they may lie at any strides. Each sum
   has a lane of its own, and so keeps the order of its terms. */
#pragma once

#include "matrix/blocks.h"
#include "runtime/platform.h"

/* Entry (i, p) is at[i row + p column]. */
typedef struct {
    const stored *at;
    int64_t row, column;
} strided;

INLINE strided from_entry(strided a, int64_t i, int64_t p)
{
    return (strided){a.at + i * a.row + p * a.column, a.row, a.column};
}

/* The shortest tile waits for its own sums, so the last two share their rows rather than have one.
 */
INLINE int64_t height_for(int64_t rows)
{
    return rows <= MR ? rows : rows <= MR + MR / 3 ? 2 * MR / 3 : MR;
}

typedef void tile_kernel(const strided *a, int64_t rows, const element *x, int64_t depth,
                         bool resumes, element tile[]);

#define TILE_KERNELS BUILT_AS(lb_tile_kernels_, LB_RESULT, LB_BUILD)
extern HIDDEN tile_kernel *const TILE_KERNELS[LB_PARTS][3];

INLINE tile_kernel *tile_kernel_for(int64_t rows, bool second)
{
    return TILE_KERNELS[LB_PARTS == 2 && second][(rows > MR / 3) + (rows > 2 * MR / 3)];
}

/* Sums the first `depth` products of each row, in order and starting from zero. It takes `rows`
   rows, or MR if that is less. The entries of a are the first factors, unless they are to be
   `second`. */
INLINE void microkernel(strided a, int64_t rows, const element *x, int64_t depth, bool second,
                        element tile[MR])
{
    if (depth == 0)
        for (int r = 0; r < MR * LB_PARTS; r++)
            store_real((char *)((real *)tile + r), K(0.0));
    else
        tile_kernel_for(rows, second)(&a, rows, x, depth, false, tile);
}

/* The same, starting from the sums that the tile holds. */
INLINE void resume_microkernel(strided a, int64_t rows, const element *x, int64_t depth,
                               bool second, element tile[MR])
{
    if (depth > 0)
        tile_kernel_for(rows, second)(&a, rows, x, depth, true, tile);
}
