/* The quick step of a weighted sum of rows in f32, which belongs to the f64 kernels. It leaves NaN
   where attention/bound.h does not decide an entry, for the kernel of weighted_sums.h. */
#pragma once

#include "attention/bound.h"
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
(lb_weighted_launch p, LB_GLOBAL const float *a, LB_GLOBAL const float *b, LB_GLOBAL float *c)
{
    LB_SHARED __attribute__((aligned(16))) stored room[LARGE_ROOM];
    LB_SHARED element norms[LB_LARGE_GROUP];
    const lb_product *s = &p.product.shape;
    const tiling shape = large_tiling();
    tile t = start_tile(&p.product, a, b, LB_TYPE_F32, shape, room);
    t.k = least(t.k, t.top + t.a.size - 1 + p.reach);

    element value[ROWS * COLUMNS], sum[ROWS * COLUMNS], squares = K(0.0);
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++)
        value[e] = sum[e] = K(0.0);
    for (lb_i64 first = 0; first < t.k; first += PANEL) {
        const int terms = terms_from(&t, first);
        ROLLED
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
    norms[LB_THREAD] = LB_THREAD < t.a.size ? bound_of_row(squares, t.k) : sqrt(squares);
    LB_BARRIER;

    c += s->c.first + t.member * s->c.stride + t.top * s->c.row + t.left * s->c.column;
    UNROLL
    for (int e = 0; e < ROWS * COLUMNS; e++) {
        const int i = row_of(&t, shape, e), j = column_of(&t, shape, e);
        const real bound = norms[i] * norms[t.a.size + j];
        if (exists(&t, shape, e))
            c[i * s->c.row + j * s->c.column] =
                entry_between(only_lane(value[e] - bound), only_lane(value[e] + bound));
    }
}
