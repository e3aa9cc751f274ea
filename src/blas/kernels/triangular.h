/* trmv's diagonal blocks, each of which is one panel of terms. */
#pragma once

#include "blas/kernels/tiles.h"

/* Each lane takes only the terms that are in its row of the triangle. The other entries are cleared
   first, since whatever they hold must not raise an exception. */
INLINE reg plus_triangle(reg sum, const reg tile[REG_ROWS], const packed_multiplier *x,
                         int64_t count, bool lower, bool unit)
{
    const reg zero = reg_splat(0), one = reg_pairs(1, LB_PARTS == 1);
    for (int k = 0; k < count; k++) {
        const int before = k * LB_PARTS, after = before + LB_PARTS;
        const reg from_diagonal = reg_splice(after, unit ? one : tile[k], lower ? tile[k] : zero);
        const reg column = reg_splice(before, lower ? zero : tile[k], from_diagonal);
        const reg more = add_multiple(column, load_multiplier(x + k), sum, false);
        sum = lower ? reg_splice(before, sum, more) : reg_splice(after, more, sum);
    }
    return sum;
}

static void triangular_product(const struct matrix_vector *p)
{
    const struct matrix a = p->a;
    const int64_t n = a.rows, lda = a.step;
    const bool lower = !a.above != a.transposed;
    const stored *at = a.at;
    packed_multiplier x[PANEL];
    reg sums[PANEL / REG_ROWS];
    pack_vector(x, p->x, p->incx, n, a.conjugated);
    for (int64_t i = 0; i < n; i += REG_ROWS) {
        const int64_t rows = least(n - i, REG_ROWS);
        reg sum = reg_splat(0), tile[REG_ROWS];
        for (int64_t j = lower ? 0 : i; j < (lower ? i + rows : n); j += REG_ROWS) {
            const int64_t columns = least(n - j, REG_ROWS);
            load_tile(at + (a.transposed ? j + i * lda : i + j * lda), lda,
                      a.transposed ? columns : rows, a.transposed ? rows : columns, tile);
            if (a.transposed)
                reg_transpose(tile, LB_PARTS);
            sum = i == j ? plus_triangle(sum, tile, x + j, columns, lower, a.unit)
                         : plus_terms(sum, tile, x + j, columns);
        }
        sums[i / REG_ROWS] = sum;
    }
    add_panels(p, 0, n, sums, 1, 0);
}
