/* The kernels of the products, for OpenCL and CUDA. product_launch.h says what one launch does. */
#pragma once

#include "device/tiles.h"

INLINE int narrow_type(const lb_product *s)
{
    return sizeof(stored) == 4 && s->type != LB_TYPE_F32 ? s->type : 0;
}

INLINE int is_wanted(const lb_product *s, lb_i64 i, lb_i64 j)
{
    return i < s->m && j < s->n && j - i >= s->lowest && j - i <= s->highest;
}

/* Whether all that exists of the tile at c is wanted, and lies in whole and aligned runs. */
INLINE int is_plain(const lb_product *s, const tile *t, tiling shape, LB_GLOBAL const stored *c)
{
    return shape.rows > 1 && s->c.column == 1 && starts_runs(c, s->c.row, sizeof(stored)) &&
           t->b.existing % RUN == 0 && is_wanted(s, t->top + t->a.existing - 1, t->left) &&
           is_wanted(s, t->top, t->left + t->b.existing - 1);
}

INLINE void load_tile(const lb_product *s, const tile *t, tiling shape, LB_GLOBAL const stored *c,
                      element *value)
{
    const int entries = shape.rows * shape.columns;
    if (is_plain(s, t, shape, c)) {
        UNROLL
        for (int e = 0; e < entries; e += RUN) {
            if (!exists(t, shape, e))
                continue;
            const run whole = *(LB_GLOBAL const run *)(c + row_of(t, shape, e) * s->c.row +
                                                       column_of(t, shape, e));
            UNROLL
            for (int i = 0; i < RUN; i++)
                value[e + i] = taken(whole.at[i]);
        }
        return;
    }
    UNROLL
    for (int e = 0; e < entries; e++)
        if (is_wanted(s, t->top + row_of(t, shape, e), t->left + column_of(t, shape, e)))
            value[e] =
                taken(c[row_of(t, shape, e) * s->c.row + column_of(t, shape, e) * s->c.column]);
}

INLINE void store_tile(const lb_product *s, const tile *t, tiling shape, LB_GLOBAL stored *c,
                       const element *value)
{
    const int entries = shape.rows * shape.columns;
    if (is_plain(s, t, shape, c)) {
        UNROLL
        for (int e = 0; e < entries; e += RUN) {
            if (!exists(t, shape, e))
                continue;
            run whole;
            UNROLL
            for (int i = 0; i < RUN; i++)
                whole.at[i] = given(value[e + i]);
            LB_STORE((LB_GLOBAL run *)(c + row_of(t, shape, e) * s->c.row + column_of(t, shape, e)),
                     whole);
        }
        return;
    }
    UNROLL
    for (int e = 0; e < entries; e++)
        if (is_wanted(s, t->top + row_of(t, shape, e), t->left + column_of(t, shape, e)))
            c[row_of(t, shape, e) * s->c.row + column_of(t, shape, e) * s->c.column] =
                given(value[e]);
}

INLINE void multiply_tile(const lb_product *s, tile *t, tiling shape, LB_GLOBAL stored *c,
                          stored alpha, stored beta)
{
    const int entries = shape.rows * shape.columns;
    c += s->c.first + t->member * s->c.stride + t->top * s->c.row + t->left * s->c.column;
    element value[ROWS * COLUMNS];
    UNROLL
    for (int e = 0; e < entries; e++)
        value[e] = zero_element();
    if (!s->clears) {
        load_tile(s, t, shape, c, value);
        UNROLL
        for (int e = 0; e < entries; e++)
            if (s->scales)
                value[e] = multiply(taken(beta), value[e]);
    }

    /* A real sum is subtracted by a factor of -1, which is exact. */
    const int by_factor = LB_PARTS == 1 || !s->subtracts;
    const element factor = s->subtracts ? with_parts(K(-1.0), K(0.0)) : taken(alpha);
    for (lb_i64 first = 0; first < t->k; first += PANEL) {
        element sum[ROWS * COLUMNS];
        UNROLL
        for (int e = 0; e < entries; e++)
            sum[e] = zero_element();
        add_panel(t, shape, first, sum);
        UNROLL
        for (int e = 0; e < entries; e++)
            value[e] =
                by_factor ? multiply_add(factor, sum[e], value[e]) : subtract(value[e], sum[e]);
    }
    store_tile(s, t, shape, c, value);
}

LB_KERNEL_WITH(LB_LARGE_GROUP, 2, large_tile_kernel)
(lb_product_launch p, LB_GLOBAL const stored *a, LB_GLOBAL const stored *b, LB_GLOBAL stored *c,
 stored alpha, stored beta)
{
    LB_SHARED __attribute__((aligned(16))) stored room[LARGE_ROOM];
    const tiling shape = large_tiling();
    tile t = start_tile(&p, a, b, narrow_type(&p.shape), shape, room);
    multiply_tile(&p.shape, &t, shape, c, alpha, beta);
}

/* A small tile has one entry for each thread, and is at most 32 by 8 or 8 by 32. */
LB_KERNEL_OF(LB_SMALL_GROUP, small_tile_kernel)
(lb_product_launch p, LB_GLOBAL const stored *a, LB_GLOBAL const stored *b, LB_GLOBAL stored *c,
 stored alpha, stored beta)
{
    LB_SHARED __attribute__((aligned(16))) stored room[2 * LONG_SLICE * (32 + 8 + 2 * PAD)];
    const tiling shape = {LB_SMALL_GROUP, p.width, 1, 1, LONG_SLICE};
    tile t = start_tile(&p, a, b, narrow_type(&p.shape), shape, room);
    multiply_tile(&p.shape, &t, shape, c, alpha, beta);
}
