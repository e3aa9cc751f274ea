/* What the CPU's quick steps of a weighted sum share. Their lanes are of f64. */
#pragma once

#include "attention/bound.h"
#include "attention/wider_product.h"
#include "matrix/microkernel.h"
#include "operations/lane_kernels.h"
#include "sums/whole_vectors.h"

/* The most entries of a row that are rounded together. */
enum { COLUMNS = 128 };

/* `count` numbers that are `step` apart, and then zeros. */
INLINE real widened(const float *x, int64_t step, int count)
{
    if (step == 1)
        return count == WIDTH ? load_f32((const char *)x) : load_first_f32((const char *)x, count);
    scalar lanes[WIDTH] = {0};
    lb_gather_line(count, (struct line){(float *)x, LB_TYPE_F32, step}, lanes, LB_TYPE_F64);
    return load_some(lanes, WIDTH);
}

/* Adds a panel's products to one vector of sums in each of some rows, which are `pitch` apart. */
INLINE void add_tile(strided a, int64_t rows, const real *x, int64_t depth, real *sums,
                     int64_t pitch)
{
    real tile[MR];
    microkernel(a, rows, x, depth, false, tile);
    for (int64_t i = 0; i < rows; i++)
        store_some((scalar *)(sums + i * pitch), WIDTH,
                   load_some((scalar *)(sums + i * pitch), WIDTH) +
                       load_some((scalar *)(tile + i), WIDTH));
}

/* Stores n entries of c, and returns whether one is NaN. */
OUT_OF_LINE bool round_row(int64_t n, const real *sums, scalar row_bound, const real *column_norms,
                           struct line c)
{
    int has_nan = 0;
    for (int64_t left = 0; left < n; left += COLUMNS) {
        const int64_t columns = least(COLUMNS, n - left);
        scalar low[COLUMNS], high[COLUMNS];
        for (int64_t j = 0; j < columns; j += WIDTH) {
            const real sum = *sums++, bound = splat(row_bound) * *column_norms++;
            store_some(low + j, WIDTH, sum - bound);
            store_some(high + j, WIDTH, sum + bound);
        }
        float gathered[COLUMNS], *to = (float *)c.at + left * c.step;
        float *entries = c.at && c.step == 1 ? to : gathered;
        for (int64_t j = 0; j < columns; j++) {
            entries[j] = entry_between(low[j], high[j]);
            has_nan |= entries[j] != entries[j];
        }
        if (entries == gathered)
            lb_scatter_line(columns, gathered, (struct line){to, c.type, c.step});
    }
    return has_nan;
}
