/* Multiplies a block of A by a packed block of B, a tile at a time, and adds the sums to C. */
#pragma once

#include "matrix/microkernel.h"
#include "matrix/pack_lanes.h"

/* What the tiles of one block have in common. */
typedef struct {
    stored alpha, beta;
    int64_t depth, ldc;
    bool scales, clears, subtracts, swapped;
    bool finishes; /* the block has the last of the panels */
    /* In a batch, each tile asks for `fetched` more entries of the next member's A and B. */
    const input *a, *b;
    int64_t next_a, next_b, fetched;
} block;

/* Adds one panel's sums to `rows` rows of C. A NaN may stay as it is until the last panel. */
INLINE void update_tile(const block *b, const element tile[], int64_t rows, stored *c, int64_t ldc,
                        bool first, bool last)
{
    const bool clears = first && b->clears, scales = first && b->scales, subtracts = b->subtracts;
    const running_sum alpha = running(broadcast(&b->alpha));
    for (int64_t r = 0; r < rows; r++, c += ldc) {
        running_sum value = running(zero_element());
        if (!clears)
            value = running(load_element(c));
        if (UNLIKELY(scales))
            value = running(multiply(broadcast(&b->beta), total(value)));
        if (LB_PARTS == 2 && subtracts)
            value = running(subtract(total(value), tile[r]));
        else
            value = running(multiply_add(total(alpha), tile[r], total(value)));
        if (last)
            value = running(finished(total(value)));
        store_element(c, total(value));
    }
}

INLINE void multiply_tile(const block *b, strided a, const element *x, int64_t rows, stored *c,
                          int64_t ldc)
{
    for (int64_t p = 0; p < b->depth; p += PANEL) {
        element tile[MR];
        microkernel(from_entry(a, 0, p), rows, x + p, least(b->depth - p, PANEL), b->swapped, tile);
        update_tile(b, tile, rows, c, ldc, p == 0, b->finishes && p + PANEL >= b->depth);
    }
}

/* The entries of a tile or a block that exist and are to be computed: those with i < rows,
   j < columns, and lowest <= j - i <= highest. */
typedef struct {
    int64_t rows, columns, lowest, highest;
} region;

INLINE region part_at(region r, int64_t i, int64_t j, int64_t rows, int64_t columns)
{
    return (region){least(r.rows - i, rows), least(r.columns - j, columns), r.lowest + i - j,
                    r.highest + i - j};
}

INLINE bool is_void(region r) { return r.lowest >= r.columns || r.highest <= -r.rows; }
INLINE bool is_whole(region r)
{
    return r.columns == NR && r.lowest <= 1 - r.rows && r.highest >= NR - 1;
}

INLINE void copy_region(region r, stored *to, int64_t to_pitch, const stored *from, int64_t pitch)
{
    for (int64_t i = 0; i < r.rows; i++) {
        int64_t first = most(i + r.lowest, 0), end = least(i + r.highest + 1, r.columns);
        if (first < end)
            memcpy(to + i * to_pitch + first, from + i * pitch + first,
                   (size_t)(end - first) * sizeof(stored));
    }
}

/* A tile at an edge of C is computed in a copy. */
OUT_OF_LINE void multiply_edge(const block *b, const strided *a, const element *x, const region *r,
                               stored *c)
{
    stored copy[MR * LANES];
    if (!b->clears) {
        memset(copy, 0, sizeof copy);
        copy_region(*r, copy, NR, c, b->ldc);
    }
    multiply_tile(b, *a, x, r->rows, copy, NR);
    copy_region(*r, c, b->ldc, copy, NR);
}

INLINE void prefetch_tile(const stored *c, int64_t ldc, int64_t rows)
{
    for (int64_t i = 0; i < rows; i++, c += ldc) {
        UNROLL
        for (int64_t j = 0; j < NR + CACHE_LINE - 1; j += CACHE_LINE)
            __builtin_prefetch(c + least(j, NR - 1), 1);
    }
}

INLINE void fetch_next_member(block *b)
{
    for (int64_t k = 0; k < b->fetched; k += 64 / (int64_t)sizeof(input)) {
        prefetch(b->a, (b->next_a + k) * (int64_t)sizeof(input));
        prefetch(b->b, (b->next_b + k) * (int64_t)sizeof(input));
    }
    b->next_a += b->fetched;
    b->next_b += b->fetched;
}

/* Micro-panels are this many elements apart. The gap keeps them in different sets of the cache. */
INLINE int64_t panel_step(int64_t depth) { return depth + 1; }

INLINE void macrokernel(block *b, strided a, const element *packed, region whole, stored *c)
{
    for (int64_t i = 0, rows = 0; i < whole.rows; i += rows) {
        rows = height_for(whole.rows - i);
        const strided some = from_entry(a, i, 0);
        const element *x = packed;
        for (int64_t j = 0; j < whole.columns; j += NR, x += panel_step(b->depth)) {
            const region r = part_at(whole, i, j, rows, NR);
            stored *tile = c + i * b->ldc + j;
            fetch_next_member(b);
            if (is_whole(r)) {
                if (b->depth >= PANEL / 2)
                    prefetch_tile(tile, b->ldc, rows);
                multiply_tile(b, some, x, rows, tile, b->ldc);
            } else if (!is_void(r)) {
                multiply_edge(b, &some, x, &r, tile);
            }
        }
    }
}
