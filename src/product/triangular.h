/* A product whose A is triangular, and whose C may be B.

   The results of a block of rows and columns stay in the workspace until they are complete, and
   each block is taken after all of those that read it. The panels of B pass over it in order. One
   is packed into micro-panels and lives in the second cache, and the rows of A that have terms in
   it are packed a strip at a time.

   Where the diagonal crosses a tile, the microkernel takes the terms that all of its rows have. The
   rest are a small triangle, which is added after those if A is lower, and before if it is upper.
 */
#pragma once

#include "matrix/unpack_lines.h"
#include "product/macrokernel.h"
#include "product/pack_factor.h"

enum {
    RESULT_ROWS = 8 * PANEL,
    RESULT_COLUMNS = CACHED / PANEL,
    STRIP = 96 /* a multiple of MR and of SQUARE */
};

/* The workspace holds the block of results and the panel of B, in so many micro-panels each, and
   then the strip of A. */
typedef struct {
    int64_t micro_panels, result_step, step, pitch;
} triangular_plan;

INLINE triangular_plan triangular_plan_for(const lb_product *s)
{
    return (triangular_plan){rounded_up(least(s->n, RESULT_COLUMNS), NR),
                             panel_step(least(s->m, RESULT_ROWS)), panel_step(least(s->m, PANEL)),
                             pitch_for(least(s->m, PANEL))};
}

INLINE size_t triangular_workspace_size(const lb_product *s)
{
    const triangular_plan w = triangular_plan_for(s);
    return aligned_size(w.micro_panels * (w.result_step + w.step) * (int64_t)sizeof(element) +
                        least(s->m, STRIP) * w.pitch * (int64_t)sizeof(stored));
}

/* What the tiles of one panel have in common. */
typedef struct {
    const stored *alpha;
    int64_t first, depth;
    bool upper, second;
    /* Where C's rows are contiguous, so many micro-panels of results go there as they are
     * completed. */
    stored *c;
    int64_t ldc, direct;
} triangular_panel;

/* Adds the terms of a tile's own triangle, whose diagonal begins at a's first entry. */
INLINE void add_triangle(const triangular_panel *p, strided a, int64_t rows, const element *x,
                         element tile[])
{
    for (int64_t r = 0; r < rows; r++) {
        running_sum sum = running(p->upper ? zero_element() : tile[r]);
        for (int64_t k = p->upper ? r : 0, end = p->upper ? rows : r + 1; k < end; k++) {
            const element entry = broadcast(from_entry(a, r, k).at);
            sum = running(LB_PARTS == 2 && p->second ? multiply_add(x[k], entry, total(sum))
                                                     : multiply_add(entry, x[k], total(sum)));
        }
        store_packed(tile + r, total(sum));
    }
}

/* Adds a panel's sums to the results of some rows from i on, which go to `c` unless that is null.
   Either the diagonal crosses all of the rows within the panel, or none. */
OUT_OF_LINE void add_tile(const triangular_panel *p, const strided *a, int64_t i, int64_t rows,
                          const element *x, element *results, stored *c)
{
    element tile[MR];
    const int64_t diagonal = i - p->first, after = diagonal + rows;
    const bool crosses = diagonal >= 0 && diagonal < p->depth;
    if (!crosses || !p->upper)
        microkernel(*a, rows, x, crosses ? diagonal : p->depth, p->second, tile);
    if (crosses)
        add_triangle(p, from_entry(*a, 0, diagonal), rows, x + diagonal, tile);
    if (crosses && p->upper)
        resume_microkernel(from_entry(*a, 0, after), rows, x + after, p->depth - after, p->second,
                           tile);
    const bool is_first = p->upper ? crosses : p->first == 0;
    const running_sum alpha = running(broadcast(p->alpha));
    for (int64_t r = 0; r < rows; r++) {
        const running_sum so_far = running(is_first ? zero_element() : results[r]);
        const running_sum sum = running(multiply_add(total(alpha), tile[r], total(so_far)));
        if (c)
            store_element(c + r * p->ldc, finished(total(sum)));
        else
            store_packed(results + r, total(sum));
    }
}

/* Adds one panel to the rows from `top` up to `end`, whose results begin at `results`. It
 * `completes` them if it has their last terms. B's rows there have then been packed for the last
 * time. */
INLINE void add_rows(const triangular_panel *p, const factor *a, triangular_plan w, int64_t top,
                     int64_t end, const element *packed, element *results, bool completes)
{
    stored *strip = (stored *)(packed + w.micro_panels * w.step);
    for (int64_t first = top; first < end; first += STRIP) {
        const int64_t last = least(first + STRIP, end);
        pack_factor((packing){strip, w.pitch, false}, a, (span){first, last - first},
                    (span){p->first, p->depth});
        for (int64_t i = first, rows = 0; i < last; i += rows) {
            rows = height_for(last - i);
            const strided some = {strip + (i - first) * w.pitch, w.pitch, 1};
            for (int64_t m = 0; m < w.micro_panels; m++) {
                element *tile = results + m * w.result_step + (i - top);
                stored *c = completes && m < p->direct ? p->c + i * p->ldc + m * NR : NULL;
                for (int64_t at = 0; p->depth == PANEL && at < rows * (int64_t)sizeof(element);
                     at += 64)
                    prefetch(tile, at);
                if (c && p->depth >= PANEL / 2)
                    prefetch_tile(c, p->ldc, rows);
                add_tile(p, &some, i, rows, packed + m * w.step, tile, c);
            }
        }
    }
}

/* The block from row `top` on, of a product that has at most RESULT_COLUMNS columns. */
INLINE void multiply_triangular_block(const struct product *product, const lb_product *s,
                                      int64_t top, element *results)
{
    const triangular_plan w = triangular_plan_for(s);
    const factor a = factor_of(product->a, s->a, product->form_a),
                 b = factor_of((const input *)product->b + s->b.first, transposed_view(s->b),
                               GENERAL);
    const int64_t end = least(top + RESULT_ROWS, s->m);
    element *packed = results + w.micro_panels * w.result_step;
    triangular_panel p = {product->alpha,       .upper = is_upper(a.form),
                          .second = s->swapped, .c = (stored *)product->c + s->c.first,
                          .ldc = s->c.row,      .direct = s->c.column == 1 ? s->n / NR : 0};
    for (p.first = p.upper ? top : 0; p.first < (p.upper ? s->m : end); p.first += PANEL) {
        p.depth = least(s->m - p.first, PANEL);
        pack_stored((packing){packed, w.step, true}, &b, (span){0, s->n}, (span){p.first, p.depth});
        /* The rows are cut where the diagonal enters the panel, if it is upper, or leaves it. */
        const int64_t from = least(most(p.first, top), end),
                      to = least(most(p.first + p.depth, top), end);
        const int64_t cuts[] = {p.upper ? top : from, p.upper ? from : to, p.upper ? to : end};
        for (int k = 0; k < 2; k++)
            add_rows(&p, &a, w, cuts[k], cuts[k + 1], packed, results + (cuts[k] - top),
                     p.upper ? p.first + p.depth == s->m : k == 0);
    }
    for (int64_t m = p.direct; m < w.micro_panels; m++)
        unpack_lines(results + m * w.result_step,
                     (stored *)product->c + index_in(&s->c, top, m * NR, 0),
                     (vectors){s->c.row, s->c.column, end - top, least(s->n - m * NR, NR)});
}

OUT_OF_LINE void multiply_triangular(const struct product *p, void *workspace)
{
    const int64_t blocks = rounded_up(p->shape.m, RESULT_ROWS);
    for (int64_t j = 0; j < p->shape.n; j += RESULT_COLUMNS) {
        lb_product s = p->shape;
        keep_columns(&s, j, least(j + RESULT_COLUMNS, s.n));
        for (int64_t k = 0; k < blocks; k++)
            multiply_triangular_block(
                p, &s, (is_upper(p->form_a) ? k : blocks - 1 - k) * RESULT_ROWS, workspace);
    }
}
