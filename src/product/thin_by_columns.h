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

/* The same for TILE_DEPTH entries, which `unpaired` takes from the tile. */
INLINE void transpose_tile(const input *const columns[REG_ROWS], int64_t p, reg tile[TILE_LANES])
{
    const scalar *from[REG_ROWS];
    UNROLL
    for (int j = 0; j < REG_ROWS; j++)
        from[j] = (const scalar *)(columns[j] + p);
    reg_load_tile(from, 0, LB_PARTS, tile);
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
    reg tile[TILE_LANES];
    transpose_tile(columns, at, tile);
    UNROLL
    for (int64_t k = 0; k < TILE_DEPTH; k++)
        add_term(t, unpaired(tile, (int)k), x + k * t.height, sum);
}

/* For one row. The columns begin with term `at`, and only those from `first` up to `end` count. */
INLINE void add_part_of_tile(problem t, const input *const columns[REG_ROWS],
                             const packed_multiplier *x, int64_t at, int64_t first, int64_t end,
                             reg *sum)
{
    reg tile[TILE_LANES];
    transpose_tile(columns, 0, tile);
    UNROLL
    for (int k = 0; k < TILE_DEPTH; k++)
        if (at + k >= first && at + k < end)
            add_term(t, unpaired(tile, k), x + (at + k), sum);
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

/* Each sum waits for its own last step, so fewer registers of them leave the processor idle. A
   panel is then summed in lockstep with a twin, which is the next panel. */
enum { FEW_CHAINS = 2 * LB_PARTS };

/* For a larger matrix, the jumps between twin panels cost more than the twins gain. */
enum { LAST_CACHE = 8 << 20 };

/* Adds one or two panels of `width` registers of columns to c. */
INLINE void add_panels(problem t, const input *const columns[], const packed_multiplier *x,
                       int64_t first, int64_t end, reg c[], int width, int twins)
{
    const int each = width * t.height;
    reg sum[2 * CHAINS];
    UNROLL
    for (int k = 0; k < twins * each; k++)
        sum[k] = reg_splat(0);
    int64_t p = first;
    for (; p + TILE_DEPTH <= end; p += TILE_DEPTH) {
        const int64_t at[2] = {p, p + PANEL};
        for (int i = 0; (t.height > 1 || twins > 1) && i < twins; i++)
            fetch_ahead(t, columns[0], at[i], (int64_t)width * REG_ROWS);
        UNROLL
        for (int64_t k = 0; k < (int64_t)twins * width; k++)
            add_tile(t, columns + k % width * REG_ROWS, at[k / width], x + at[k / width] * t.height,
                     sum + k * t.height);
    }
    for (; p < end; p++) {
        UNROLL
        for (int64_t k = 0; k < width; k++)
            add_term(t, gather(columns + k * REG_ROWS, p), x + p * t.height, sum + k * t.height);
    }
    UNROLL
    for (int k = 0; k < twins * each; k++)
        c[k % each] = add_sum(t, sum[k], c[k % each]);
}

/* Adds `depth` terms from `start` on, for a group of columns from j on. Past the end of B, the last
   column is repeated. */
INLINE void add_columns(problem t, const packed_multiplier *x, int64_t start, int64_t depth,
                        int64_t j, int width)
{
    const int count = width * t.height;
    const input *columns[2 * STREAMS];
    reg c[CHAINS];
    UNROLL
    for (int e = 0; e < width * REG_ROWS; e++)
        columns[e] = t.b + least(j + e, t.s->n - 1) * t.s->b.column + start;
    for (int64_t k = 0; k < count; k++)
        c[k] = load_c(t, k % t.height, j + k / t.height * REG_ROWS);
    int64_t p = 0;
    bool is_cached = (double)t.s->n * (double)t.s->k * sizeof(input) < LAST_CACHE;
    for (; count < FEW_CHAINS && is_cached && p + PANEL + PANEL <= depth; p += PANEL + PANEL)
        add_panels(t, columns, x, p, p + PANEL, c, width, 2);
    for (; p < depth; p += PANEL)
        add_panels(t, columns, x, p, least(p + PANEL, depth), c, width, 1);
    for (int64_t k = 0; k < count; k++)
        store_c(t, k % t.height, j + k / t.height * REG_ROWS, c[k]);
}

/* If a register has many columns, a single row makes few chains. It then takes a *broad* group of
   twice as many columns, in BROAD registers. */
enum {
    HAS_BROAD_GROUPS = 2 * REG_ROWS >= (int)STREAMS,
    BROAD = REG_ROWS < (int)STREAMS ? 2 * STREAMS / REG_ROWS : 2,
    BROAD_GROUP = BROAD * REG_ROWS
};

/* Wide registers take a whole cache line of each column at a time, so they do not mind its being
   evicted. With narrow ones, that would be too long a chain. So it would with 16-bit entries, of
   which wide registers take half a line. */
enum {
    TAKES_LINES = sizeof(reg) == 64,
    BROAD_DEPTH = TAKES_LINES && PAIRING == 1 ? 2 * TILE_DEPTH : TILE_DEPTH
};

/* Columns that are a multiple of 2 KiB apart compete for the same sets of the cache. */
INLINE bool collides(const lb_product *s)
{
    return s->b.column * (int64_t)sizeof(input) % 2048 == 0;
}

/* Asking for the next columns only takes time if B is in the second cache, and the processor
   fetches a long column ahead by itself as well as we could. */
INLINE bool needs_fetching(const lb_product *s)
{
    enum { SECOND_CACHE = 512 << 10, LONG_COLUMN = 3072 };
    const int64_t column = s->k * (int64_t)sizeof(input);
    return column < LONG_COLUMN && s->n * column >= SECOND_CACHE && !collides(s);
}

/* A cursor makes the columns' addresses as they are needed, from one in four of them. The compiler
   must not see through it, or it would keep them all, on the stack. */
typedef struct {
    const char *at;
    int64_t stride, triple; /* in bytes */
} cursor;

INLINE cursor cursor_at(const input *at, int64_t stride)
{
    cursor c = {(const char *)at, stride * (int64_t)sizeof *at, 3 * stride * (int64_t)sizeof *at};
    __asm__("" : "+r"(c.stride), "+r"(c.triple));
    return c;
}

/* The columns of register k, which must be the next. */
INLINE void next_columns(cursor *c, int k, const input *columns[REG_ROWS])
{
    UNROLL
    for (int e = 0; e < REG_ROWS; e++) {
        const int place = (k * REG_ROWS + e) % 4;
        if (place == 0) {
            c->at += k + e > 0 ? 4 * c->stride : 0;
            __asm__("" : "+r"(c->at));
        }
        columns[e] = (const input *)(c->at + (place == 3 ? c->triple : place * c->stride));
    }
}

/* add_columns for one row and a broad group, all of whose columns exist. */
INLINE void add_broad_group(problem t, const packed_multiplier *x, int64_t start, int64_t depth,
                            int64_t j)
{
    const int64_t stride = t.s->b.column;
    const input *b = t.b + j * stride + start, *columns[REG_ROWS];
    const bool fetches = needs_fetching(t.s);
    reg c[BROAD], sum[BROAD];
    for (int64_t k = 0; k < BROAD; k++)
        c[k] = load_c(t, 0, j + k * REG_ROWS);
    for (int64_t p = 0; p < depth;) {
        const int64_t end = least(p + PANEL, depth);
        UNROLL
        for (int k = 0; k < BROAD; k++)
            sum[k] = reg_splat(0);
        for (; p + BROAD_DEPTH <= end; p += BROAD_DEPTH) {
            cursor next = cursor_at(b + p, stride);
            UNROLL
            for (int q = 0; q < BROAD_DEPTH; q += TILE_DEPTH)
                if (fetches)
                    fetch_ahead(t, b, p + q, BROAD_GROUP);
            UNROLL
            for (int k = 0; k < BROAD; k++) {
                next_columns(&next, k, columns);
                UNROLL
                for (int q = 0; q < BROAD_DEPTH; q += TILE_DEPTH)
                    add_tile(t, columns, q, x + p + q, sum + k);
            }
        }
        /* The last tile overlaps the one before, or the next columns if there is none. */
        for (; p < end; p = least(p + TILE_DEPTH, end)) {
            const int64_t at = most(least(p, end - TILE_DEPTH), -start);
            cursor next = cursor_at(b + at, stride);
            UNROLL
            for (int k = 0; k < BROAD; k++) {
                next_columns(&next, k, columns);
                add_part_of_tile(t, columns, x, at, p, end, sum + k);
            }
        }
        UNROLL
        for (int k = 0; k < BROAD; k++)
            c[k] = add_sum(t, sum[k], c[k]);
    }
    for (int64_t k = 0; k < BROAD; k++)
        store_c(t, 0, j + k * REG_ROWS, c[k]);
}

/* How many columns may go in broad groups. Columns that are shorter than a tile must adjoin, and
   have others after them, so that nothing but B is read. */
INLINE int64_t broad_columns(const lb_product *s)
{
    if (s->k < TILE_DEPTH)
        return s->b.column == s->k ? s->n - TILE_DEPTH : 0;
    return TAKES_LINES || !collides(s) ? s->n : 0;
}

INLINE void multiply_by_columns(problem t)
{
    const lb_product *s = t.s;
    const int width = (int)most(least(STREAMS / REG_ROWS, CHAINS / t.height), 1);
    const int64_t broad = HAS_BROAD_GROUPS && t.height == 1 ? broad_columns(s) : 0;
    const int64_t run = BUFFER / (int64_t)sizeof(packed_multiplier) / t.height;
    packed_multiplier x[BUFFER / sizeof(packed_multiplier)];
    for (int64_t start = 0; start < s->k; start += run) {
        int64_t depth = least(s->k - start, run), j = 0;
        pack_multipliers(t, x, start, depth);
        for (; j + BROAD_GROUP <= broad; j += BROAD_GROUP)
            add_broad_group(t, x, start, depth, j);
        for (; j < s->n; j += (int64_t)width * REG_ROWS)
            add_columns(t, x, start, depth, j, width);
    }
}
