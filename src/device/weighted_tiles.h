/* The quick step of a weighted sum of rows in f32, whose entries are correctly rounded dot
   products. It belongs to the f64 kernels.

   The product of the widened factors has exact terms, and makes at most d = 128 + k / 128 roundings
   in a row. By Cauchy and Schwarz, an entry's error is then below (d + 1) 2^-53 |a| |b|, with the
   Euclidean norms of its row and its column. The bound below has twice that, which covers its own
   roundings and those of the interval's ends. If both ends round to the same float, that is the
   entry. Otherwise it becomes NaN, and is left to the kernel of weighted_sums.h. */
#pragma once

#include "device/tiles.h"

/* The tile is square. Each of its rows has a thread that adds up its squares, and then each column.
 */
INLINE real with_squares(const tile *t, tiling shape, int p, int left, real squares)
{
    LB_LOCAL const stored *line =
        LB_THREAD < t->a.size ? slice_of_a(t, shape, p) : slice_of_b(t, shape, p);
    UNROLL
    for (int q = 0; q < SLICE; q++) {
        const real x = taken(line[q * (t->a.size + PAD) + LB_THREAD % t->a.size]);
        squares = q < left ? fma(x, x, squares) : squares;
    }
    return squares;
}

LB_KERNEL_OF(LB_LARGE_GROUP, weighted_tile_kernel)
(lb_product_launch p, LB_GLOBAL const float *a, LB_GLOBAL const float *b, LB_GLOBAL float *c)
{
    LB_SHARED __attribute__((aligned(16))) stored room[LARGE_ROOM];
    LB_SHARED element norms[LB_LARGE_GROUP];
    const lb_product *s = &p.shape;
    const tiling shape = large_tiling();
    tile t = start_tile(&p, a, b, LB_TYPE_F32, shape, room);

    element value[ROWS * COLUMNS], sum[ROWS * COLUMNS], squares = K(0.0);
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++)
        value[e] = sum[e] = K(0.0);
    for (lb_i64 first = 0; first < t.k; first += PANEL) {
        const int terms = terms_from(&t, first);
        LB_ROLLED
        for (int q = 0; q < PANEL && q < terms; q += SLICE) {
            add_slice(&t, shape, q, terms - q, sum);
            squares = with_squares(&t, shape, q, terms - q, squares);
        }
        UNROLL
        for (int e = 0; e < ROWS * COLUMNS; e++) {
            value[e] = value[e] + sum[e];
            sum[e] = K(0.0);
        }
    }
    const real error = WHOLE(PANEL + 2 + t.k / PANEL) * K(0x1p-52);
    norms[LB_THREAD] = sqrt(squares) * (LB_THREAD < t.a.size ? error : K(1.0));
    LB_BARRIER;

    c += s->c.first + t.member * s->c.stride + t.top * s->c.row + t.left * s->c.column;
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++) {
        const int i = row_of(&t, shape, e), j = column_of(&t, shape, e);
        const real bound = norms[i] * norms[t.a.size + j];
        const float low = (float)only_lane(value[e] - bound),
                    high = (float)only_lane(value[e] + bound);
        if (i < t.a.existing && j < t.b.existing)
            c[i * s->c.row + j * s->c.column] = low != high ? (float)only_lane(QUIET_NAN)
                                                : low == 0  ? 0.0F
                                                            : low;
    }
}
