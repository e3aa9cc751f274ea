/* The thin kernel for a B that is stored by rows. A few of them at a time are read along, and added
   to a strip of sums that stays in the cache. */
#pragma once

#include "product/thin.h"

/* Adds `depth` rows of B to the sums of `rows` rows of C, in `width` registers each. If `some` is
   not 0, the register has only so many entries. */
INLINE void add_rows(problem t, const input *b, const packed_multiplier *x, int64_t depth,
                     reg sums[], int rows, int width, int64_t some)
{
    reg sum[CHAINS];
    UNROLL
    for (int k = 0; k < width * rows; k++)
        sum[k] = sums[k / rows * t.height + k % rows];
    for (int64_t q = 0, step = t.s->b.row; q < depth; q++, b += step, x += t.height) {
        UNROLL
        for (int e = 0; e < width; e++) {
            reg entries = loaded_once(some ? load_first_inputs(b, some)
                                           : load_inputs(b + (int64_t)e * REG_ROWS));
            UNROLL
            for (int i = 0; i < rows; i++)
                sum[e * rows + i] =
                    add_multiple(entries, load_multiplier(x + i), sum[e * rows + i], t.second);
        }
    }
    UNROLL
    for (int k = 0; k < width * rows; k++)
        sums[k / rows * t.height + k % rows] = sum[k];
}

/* The same for a whole strip of columns. */
INLINE void add_strip(problem t, const input *b, const packed_multiplier *x, int64_t depth,
                      reg sums[], int64_t columns)
{
    const int rows = (int)least(t.height, 4), width = (int)least(CHAINS / rows, 4);
    int64_t j = 0;
    for (; j + (int64_t)width * REG_ROWS <= columns;
         j += (int64_t)width * REG_ROWS, sums += (int64_t)width * t.height)
        for (int i = 0; i < t.height; i += rows)
            add_rows(t, b + j, x + i, depth, sums + i, rows, width, 0);
    for (; j < columns; j += REG_ROWS, sums += t.height)
        add_rows(t, b + j, x, depth, sums, t.height, 1, least(columns - j, REG_ROWS));
}

INLINE void multiply_by_rows(problem t)
{
    const lb_product *s = t.s;
    const int64_t strip = BUFFER / (int64_t)sizeof(stored) / t.height;
    reg sums[BUFFER / sizeof(reg)];
    packed_multiplier x[STREAMS * THIN / LB_PARTS];
    for (int64_t j = 0; j < s->n; j += strip) {
        int64_t columns = least(s->n - j, strip), count = rounded_up(columns, REG_ROWS);
        for (int64_t panel = 0; panel < s->k; panel += PANEL) {
            memset(sums, 0, (size_t)(count * t.height) * sizeof(reg));
            for (int64_t p = panel; p < least(panel + PANEL, s->k); p += STREAMS) {
                int64_t depth = least(s->k - p, STREAMS);
                pack_multipliers(t, x, p, depth);
                add_strip(t, t.b + p * s->b.row + j, x, depth, sums, columns);
            }
            for (int64_t i = 0; i < s->m; i++)
                for (int64_t e = 0, at = j; e < count; e++, at += REG_ROWS)
                    store_c(t, i, at, add_sum(t, sums[e * t.height + i], load_c(t, i, at)));
        }
    }
}
