/* The thin kernel for a B that is stored by columns. A few of them at a time are read along, and
   transposed in registers, so that each sum still runs in the order of its terms. */
#pragma once

#include "product/thin.h"

/* Entry p of a register's columns. */
INLINE reg gather(const input *const columns[REG_ROWS], int64_t p)
{
    stored entries[REG_ROWS];
    for (int j = 0; j < REG_ROWS; j++)
        entries[j] = widened(columns[j] + p);
    return reg_load(entries);
}

INLINE void add_term(problem t, reg entries, const packed_multiplier *x, reg sum[])
{
    UNROLL
    for (int i = 0; i < t.height; i++)
        sum[i] = add_multiple(entries, load_multiplier(x + i), sum[i], t.second);
}

INLINE void add_tile(problem t, const input *const columns[REG_ROWS], int64_t at,
                     const packed_multiplier *x, reg sum[])
{
    const scalar *from[REG_ROWS];
    reg tile[TILE_LANES];
    UNROLL
    for (int j = 0; j < REG_ROWS; j++)
        from[j] = (const scalar *)(columns[j] + at);
    reg_load_tile(from, 0, LB_PARTS, tile);
    UNROLL
    for (int64_t k = 0; k < TILE_DEPTH; k++)
        add_term(t, unpaired(tile, (int)k), x + k * t.height, sum);
}

/* Asks for the next `group` columns at the pace at which these are used. */
INLINE void fetch_ahead(problem t, const input *first, int64_t p, int64_t group)
{
    enum { STEPS = 64 / sizeof(input) / TILE_DEPTH }; /* that use up a cache line */
    const int64_t each = rounded_up(group, STEPS),
                  step = (int64_t)((uint64_t)p / TILE_DEPTH % STEPS);
    UNROLL
    for (int64_t j = 0; j < each; j++)
        prefetch(first + p, (group + step * each + j) * t.s->b.column * (int64_t)sizeof(input));
}

/* A few columns times a single row make few chains. They can be summed in lockstep with a twin: the
   columns after them, or their next panel. */
enum twin { NO_TWIN, NEXT_COLUMNS, NEXT_PANEL };

/* Each sum waits for its own last step, so fewer registers of them leave the processor idle. */
enum { FEW_CHAINS = 2 * LB_PARTS };

/* For a larger matrix, the jumps between twin panels cost more than the twins gain. */
enum { LAST_CACHE = 8 << 20 };

/* From so many bytes on, the processor fetches a column ahead by itself as well as we could. */
enum { LONG_COLUMN = 3072 };

/* Adds one panel of `width` registers of columns to c, and the twin too. */
INLINE void add_panel(problem t, const input *const columns[], const packed_multiplier *x,
                      int64_t first, int64_t end, reg c[], int width, enum twin twin)
{
    const int each = width * t.height, twins = twin == NO_TWIN ? 1 : 2;
    const int64_t apart = twin == NEXT_PANEL ? PANEL : t.s->b.column * width * REG_ROWS;
    const bool is_short = t.s->k < LONG_COLUMN / (int64_t)sizeof(input);
    reg sum[2 * CHAINS];
    UNROLL
    for (int k = 0; k < twins * each; k++)
        sum[k] = reg_splat(0);
    int64_t p = first;
    for (; p + TILE_DEPTH <= end; p += TILE_DEPTH) {
        int64_t at[2] = {p, p + apart};
        for (int i = 0; twin != NEXT_COLUMNS && (t.height > 1 || twin) && i < twins; i++)
            fetch_ahead(t, columns[0], at[i], (int64_t)width * REG_ROWS);
        if (twin == NEXT_COLUMNS && is_short)
            fetch_ahead(t, columns[0], p, 2 * (int64_t)width * REG_ROWS);
        if (twin == NEXT_COLUMNS) /* or the compiler would want a register for each column */
            __asm__("" : "+r"(at[0]), "+r"(at[1]));
        UNROLL
        for (int64_t k = 0; k < (int64_t)twins * width; k++)
            add_tile(t, columns + k % width * REG_ROWS, at[k / width],
                     x + (twin == NEXT_PANEL ? at[k / width] : p) * t.height, sum + k * t.height);
    }
    for (; p < end; p++) {
        UNROLL
        for (int64_t k = 0; k < (int64_t)twins * width; k++)
            add_term(t, gather(columns + k % width * REG_ROWS, p + k / width * apart),
                     x + p * t.height, sum + k * t.height);
    }
    UNROLL
    for (int k = 0; k < twins * each; k++) {
        reg *to = c + (twin == NEXT_PANEL ? k % each : k);
        *to = add_sum(t, sum[k], *to);
    }
}

/* Adds `depth` terms from `start` on, for a group of columns from j on. Past the end of B, the last
   column is repeated. */
INLINE void add_columns(problem t, const packed_multiplier *x, int64_t start, int64_t depth,
                        int64_t j, int width, enum twin twin)
{
    const int count = width * t.height * (twin == NEXT_COLUMNS ? 2 : 1);
    const input *columns[2 * STREAMS];
    reg c[2 * CHAINS];
    UNROLL
    for (int e = 0; e < width * REG_ROWS; e++)
        columns[e] = t.b + least(j + e, t.s->n - 1) * t.s->b.column + start;
    for (int64_t k = 0; k < count; k++)
        c[k] = load_c(t, k % t.height, j + k / t.height * REG_ROWS);
    int64_t p = 0;
    bool is_cached = (double)t.s->n * (double)t.s->k * sizeof(input) < LAST_CACHE;
    for (; twin == NEXT_PANEL && is_cached && p + PANEL + PANEL <= depth; p += PANEL + PANEL)
        add_panel(t, columns, x, p, p + PANEL, c, width, NEXT_PANEL);
    for (; p < depth; p += PANEL)
        add_panel(t, columns, x, p, least(p + PANEL, depth), c, width,
                  twin == NEXT_PANEL ? NO_TWIN : twin);
    for (int64_t k = 0; k < count; k++)
        store_c(t, k % t.height, j + k / t.height * REG_ROWS, c[k]);
}

/* Columns that are a multiple of this many bytes apart compete for the same sets of the cache. */
enum { CRITICAL_STRIDE = 2048 };

INLINE void multiply_by_columns(problem t)
{
    const lb_product *s = t.s;
    const int width = (int)most(least(STREAMS / REG_ROWS, CHAINS / t.height), 1);
    const bool is_idle = width * t.height < FEW_CHAINS;
    const bool collides = s->b.column * (int64_t)sizeof(input) % CRITICAL_STRIDE == 0;
    const int64_t run = BUFFER / (int64_t)sizeof(packed_multiplier) / t.height,
                  group = (int64_t)width * REG_ROWS;
    packed_multiplier x[BUFFER / sizeof(packed_multiplier)];
    for (int64_t start = 0; start < s->k; start += run) {
        int64_t depth = least(s->k - start, run), j = 0;
        pack_multipliers(t, x, start, depth);
        for (; t.height == 1 && width <= 2 && !collides && j + 2 * group <= s->n; j += 2 * group)
            add_columns(t, x, start, depth, j, width, NEXT_COLUMNS);
        for (; j < s->n; j += group)
            add_columns(t, x, start, depth, j, width, is_idle ? NEXT_PANEL : NO_TWIN);
    }
}
