/* The thin kernel for a B with long columns. The panels of a sum do not depend on each other,
   so the lanes of a register take neighbouring panels of a column, and their sums are added to C in
   order. That fills the lanes even if there is only one column. It also reads memory in few and
   long runs, whose addresses do not compete for the same sets of the cache. */
#pragma once

#include "product/thin_by_columns.h"

/* A register takes a *stretch* of so many terms, and the buffer has the multipliers of so many. */
enum { STRETCH = REG_ROWS * PANEL, STRETCHES = BUFFER / sizeof(multiplier) / PANEL };

/* The columns that are summed in lockstep. */
enum { ABREAST = 4 };

/* multiplier_of, with a number of its own for each entry. */
INLINE multiplier multipliers_of(problem t, reg x)
{
#if LB_PARTS == 1
    return (void)t, x;
#else
    const scalar sign = sign_for(t.s->b.conjugated);
    x = reg_mul(x, reg_pairs(1, sign_for(t.s->a.conjugated)));
    if (t.second)
        return (multiplier){x, reg_mul(reg_swap_pairs(x), reg_pairs(-sign, sign))};
    return (multiplier){reg_mul(reg_repeat_even(x), reg_pairs(1, sign)),
                        reg_mul(reg_repeat_odd(x), reg_pairs(-sign, 1))};
#endif
}

/* The addresses of `count` panels, whose terms are `inc` apart. The spare lanes repeat the last. */
INLINE void find_panels(const input *first, int64_t inc, int64_t count,
                        const input *panels[REG_ROWS])
{
    UNROLL
    for (int e = 0; e < REG_ROWS; e++)
        panels[e] = first + least(e, count - 1) * PANEL * inc;
}

/* The multipliers of `count` panels from term `start` on. */
INLINE void pack_stretch(problem t, multiplier x[PANEL], int64_t start, int64_t count)
{
    const int64_t inc = t.s->a.column;
    const input *panels[REG_ROWS];
    find_panels(t.a + start * inc, inc, count, panels);
    if (inc != 1) {
        for (int64_t p = 0; p < PANEL; p++)
            x[p] = multipliers_of(t, gather(panels, p * inc));
        return;
    }
    for (int64_t p = 0; p < PANEL; p += TILE_DEPTH) {
        reg tile[TILE_LANES];
        transpose_tile(panels, p, tile);
        prefetch_inputs(panels[0], STRETCH + p * REG_ROWS, (int64_t)TILE_DEPTH * REG_ROWS);
        UNROLL
        for (int k = 0; k < TILE_DEPTH; k++)
            x[p + k] = multipliers_of(t, unpaired(tile, k));
    }
}

INLINE reg repeated(const stored *x)
{
    return LB_PARTS == 1 ? reg_splat(x->part[0]) : reg_pairs(x->part[0], x->part[LB_PARTS - 1]);
}

/* Adds `count` sums to an entry of C, in order. */
INLINE void add_in_order(problem t, reg sums, int64_t count, stored *c)
{
    stored each[REG_ROWS];
    reg_store(each, sums);
    reg total = repeated(c);
    for (int64_t e = 0; e < count; e++)
        total = add_sum(t, repeated(each + e), total);
    total = reg_canonical(total);
    memcpy(c, &total, sizeof *c);
}

/* Adds `count` panels from term `start` on, for `width` columns from j on. Meanwhile it asks for
   the stretches that are `ahead` entries further on. */
INLINE void add_stretch(problem t, const multiplier x[PANEL], int64_t start, int64_t count,
                        int64_t j, int width, int64_t ahead)
{
    const int64_t stride = t.s->b.column;
    const input *b = t.b + j * stride + start;
    reg sum[ABREAST];
    UNROLL
    for (int i = 0; i < width; i++)
        sum[i] = reg_splat(0);
    for (int64_t p = 0; p < PANEL; p += TILE_DEPTH) {
        UNROLL
        for (int i = 0; i < width; i++) {
            const input *first = b + i * stride + p, *panels[REG_ROWS];
            reg tile[TILE_LANES];
            __asm__("" : "+r"(first)); /* or the compiler would want a register for each panel */
            find_panels(first, 1, count, panels);
            transpose_tile(panels, 0, tile);
            prefetch_inputs(first, ahead + p * (REG_ROWS - 1), (int64_t)TILE_DEPTH * REG_ROWS);
            UNROLL
            for (int k = 0; k < TILE_DEPTH; k++)
                sum[i] = add_multiple(unpaired(tile, k), x[p + k], sum[i], t.second);
        }
    }
    UNROLL
    for (int i = 0; i < width; i++)
        add_in_order(t, sum[i], count, t.c + (j + i) * t.s->c.column);
}

/* The same for `depth` terms in whole stretches. After those come the next columns, or else the
   next terms of the first ones. */
INLINE void add_stretches(problem t, const multiplier *x, int64_t start, int64_t depth, int64_t j,
                          int width)
{
    const int64_t stride = t.s->b.column;
    const int64_t next = j + width < t.s->n ? width * stride : depth - j * stride;
    for (int64_t p = 0; p < depth; p += STRETCH, x += PANEL)
        add_stretch(t, x, start + p, REG_ROWS, j, width, p + STRETCH < depth ? STRETCH : next - p);
}

/* For one row, and whole panels. */
INLINE void multiply_by_panels(problem t)
{
    const int64_t n = t.s->n, count = t.s->k / PANEL, whole = count / REG_ROWS * STRETCH;
    multiplier x[STRETCHES * PANEL];
    for (int64_t first = 0; first < whole; first += (int64_t)STRETCHES * STRETCH) {
        const int64_t depth = least(whole - first, (int64_t)STRETCHES * STRETCH);
        for (int64_t p = 0; p < depth; p += STRETCH)
            pack_stretch(t, x + p / REG_ROWS, first + p, REG_ROWS);
        int64_t j = 0;
        for (; j + ABREAST <= n; j += ABREAST)
            add_stretches(t, x, first, depth, j, ABREAST);
        for (; j < n; j++)
            add_stretches(t, x, first, depth, j, 1);
    }
    if (count % REG_ROWS == 0)
        return;
    pack_stretch(t, x, whole, count % REG_ROWS);
    for (int64_t j = 0; j < n; j++)
        add_stretch(t, x, whole, count % REG_ROWS, j, 1, t.s->b.column);
}

/* Whether lanes should take panels rather than columns. The smallest registers do so only where the
   other kernel would mostly repeat a column. With many columns, those that do not take whole cache
   lines do so if their broad groups would collide. With few, the time goes by the steps down a
   panel. Here a step takes three cycles, or six if the stretch is not whole, and the row of A needs
   such steps too. In the other kernel it takes four. */
INLINE bool suits_panels(const lb_product *s)
{
    const int64_t count = s->k / PANEL;
    if (count < 2)
        return false;
    if (!HAS_BROAD_GROUPS)
        return s->m == 1 && s->n < ABREAST;
    if (s->n >= BROAD_GROUP)
        return !TAKES_LINES && s->m == 1 && collides(s) && s->k % STRETCH == 0;
    const int64_t cycles = 3 * (count / REG_ROWS) + (count % REG_ROWS ? 6 : 0);
    return s->m * (s->n + 1) * cycles <= 4 * count * rounded_up(s->n, REG_ROWS);
}
