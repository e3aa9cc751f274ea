/* Many right-hand sides, by BLIS's loops around the microkernel.

   A block of B, of up to BLOCK_ROWS rows and NC right-hand sides, is packed into the workspace and
   stays there until it is solved. The panels of L, of PANEL columns each, then pass over it from
   left to right. A panel's diagonal block is solved first, and the products of the rest are
   subtracted from the rows below, MC rows at a time. The packed block of L lives in the
   second-level cache, the micro-panel of X that it multiplies in the first, and the tile of sums in
   registers. */
#pragma once

#include "matrix/microkernel.h"
#include "matrix/pack_lanes.h"
#include "matrix/pack_rows.h"
#include "matrix/unpack_lines.h"
#include "solve/kernels.h"

enum {
    MC = 132, /* a multiple of MR, and at least PANEL */
    NC = CACHED / PANEL,
    BLOCK_ROWS = 4 * PANEL
};

/* The workspace holds the block of B, then PANEL rows of X that an earlier block solved, and then
   the block of L. The first two are each cut into the same number of micro-panels. */
typedef struct {
    int64_t rows, earlier_rows, b_micro_panels, pitch;
} workspace_plan;

INLINE workspace_plan plan_for(int64_t n, int64_t nrhs)
{
    return (workspace_plan){least(n, BLOCK_ROWS), n > BLOCK_ROWS ? PANEL : 0,
                            rounded_up(least(nrhs, NC), NR), pitch_for(least(n, PANEL))};
}

static size_t workspace_size(int64_t n, int64_t nrhs)
{
    workspace_plan w = plan_for(n, nrhs);
    return aligned_size((w.rows + w.earlier_rows) * w.b_micro_panels * (int64_t)sizeof(element) +
                        least(n, MC) * w.pitch * (int64_t)sizeof(stored));
}

/* Packs `rows` rows of `columns` columns, from L(i, j) on. The entries keep their order in memory,
   so a system that is solved backwards gets negative strides. */
INLINE strided pack_block(stored *to, int64_t pitch, const struct triangle *l, int64_t i, int64_t j,
                          int64_t rows, int64_t columns)
{
    int64_t d = l->direction, row = l->by_rows ? l->step : d, column = l->by_rows ? d : l->step;
    int64_t last_i = d > 0 ? 0 : rows - 1, last_j = d > 0 ? 0 : columns - 1;
    pack_rows(to, pitch, (const stored *)l->a + (i + last_i) * row + (j + last_j) * column, d * row,
              d * column, rows, columns, l->conjugated);
    return (strided){to + last_i * pitch + last_j, d * pitch, d};
}

/* b -= L x, for a block of L below the diagonal and one micro-panel each of X and B. */
OUT_OF_LINE void update(strided l, const element *x, element *b, int64_t rows)
{
    for (int64_t i = 0; i < rows; i += MR) {
        element tile[MR];
        UNROLL
        for (int64_t at = 0; at < (int64_t)sizeof tile; at += 64)
            prefetch(b + i, at);
        microkernel(from_entry(l, i, 0), rows - i, x, PANEL, false, tile);
        for (int64_t r = 0; r < least(rows - i, MR); r++)
            store_packed(b + i + r, subtract(b[i + r], tile[r]));
    }
}

/* Substitution carries a tile's sums on through the tile's own triangle. */
INLINE void solve_triangle(strided l, bool unit, const element tile[MR], element *x, int64_t rows)
{
    running_sum solved[MR];
    UNROLL
    for (int i = 0; i < MR; i++) {
        if (i == rows)
            return;
        running_sum sum = running(tile[i]);
        UNROLL
        for (int k = 0; k < i; k++)
            sum = running(
                multiply_add(broadcast(from_entry(l, i, k).at), total(solved[k]), total(sum)));
        solved[i] = running(subtract(x[i], total(sum)));
        if (!unit)
            solved[i] = running(divide(total(solved[i]), broadcast(from_entry(l, i, i).at)));
        store_packed(x + i, total(solved[i]));
    }
}

/* Solves a diagonal block for one micro-panel. The microkernel brings each tile's sums up to its
   triangle. */
OUT_OF_LINE void solve_diagonal_block(strided l, bool unit, element *x, int64_t rows)
{
    for (int64_t i = 0; i < rows; i += MR) {
        element tile[MR];
        microkernel(from_entry(l, i, 0), rows - i, x, i, false, tile);
        solve_triangle(from_entry(l, i, i), unit, tile, x + i, rows - i);
    }
}

/* Where a row of micro-panel m begins in B, and the vectors that so many of its rows make. */
INLINE stored *rhs_at(const struct rhs *b, int64_t m, int64_t row)
{
    return (stored *)b->b + row * b->inc + m * NR * b->stride;
}

INLINE vectors rhs_vectors(const struct rhs *b, int64_t m, int64_t rows)
{
    return (vectors){b->inc, b->stride, rows, least(b->count - m * NR, NR)};
}

OUT_OF_LINE void pack_rhs(element *to, const struct rhs *b, int64_t m, int64_t top, int64_t rows)
{
    pack_vectors(to, rhs_at(b, m, top), rhs_vectors(b, m, rows));
}

/* Solves the block of B that begins at row `top`. The rows above it already hold X. */
static void solve_block(const struct triangle *l, const struct rhs *b, int64_t top, element *block)
{
    workspace_plan w = plan_for(l->n, b->count);
    element *earlier = block + w.rows * w.b_micro_panels;
    stored *packed = (stored *)(earlier + w.earlier_rows * w.b_micro_panels);
    int64_t end = least(top + BLOCK_ROWS, l->n), rows = end - top;
    for (int64_t m = 0; m < w.b_micro_panels; m++) {
        pack_rhs(block + m * w.rows, b, m, top, rows);
        scale_elements(block + m * w.rows, rows, b->alpha);
    }
    for (int64_t j = 0; j < end; j += PANEL) {
        element *x = j < top ? earlier : block + (j - top);
        int64_t x_rows = j < top ? PANEL : w.rows, width = least(PANEL, end - j);
        strided part = j < top ? (strided){0} : pack_block(packed, w.pitch, l, j, j, width, width);
        for (int64_t m = 0; m < w.b_micro_panels; m++) {
            if (j < top)
                pack_rhs(x + m * x_rows, b, m, j, PANEL);
            else
                solve_diagonal_block(part, l->unit, x + m * x_rows, width);
        }
        for (int64_t i = most(top, j + PANEL); i < end; i += MC) {
            part = pack_block(packed, w.pitch, l, i, j, least(MC, end - i), PANEL);
            for (int64_t m = 0; m < w.b_micro_panels; m++)
                update(part, x + m * x_rows, block + m * w.rows + (i - top), least(MC, end - i));
        }
    }
    for (int64_t m = 0; m < w.b_micro_panels; m++)
        unpack_lines(block + m * w.rows, rhs_at(b, m, top), rhs_vectors(b, m, rows));
}

static void trsm(const struct triangle *l, const struct rhs *b, void *workspace)
{
    for (int64_t r = 0; r < b->count; r += NC) {
        struct rhs rest = {rhs_at(b, r / NR, 0), b->inc, b->stride, b->count - r, b->alpha};
        for (int64_t top = 0; top < l->n; top += BLOCK_ROWS)
            solve_block(l, &rest, top, workspace);
    }
}
