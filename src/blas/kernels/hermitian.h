/* symv and hemv, with the bits of gemv on the whole matrix, and with the stored triangle read once.

   A stored tile serves twice. As it lies, it adds terms to the sums of its rows. Transposed, it is
   the tile's mirror image, and adds terms to the sums of its columns, which are here called dots.
   The tiles are taken down each group of columns, and the groups from left to right. So in either
   triangle every entry of y meets its terms in order. In the panel that has its diagonal entry, a
   row's sum goes on as its dot, or its dot as its sum. */
#pragma once

#include "blas/kernels/tiles.h"

/* Each sum and each dot waits for its own last step, so the processor needs many of them at once.
   A group therefore has two halves, each of which is a tile or two wide. */
enum { HALF = REG_BLOCKS && REG_ROWS < 8 ? 2 : 1, ABREAST = 2 * HALF, GROUP = ABREAST * REG_ROWS };

/* The rows by which each column is fetched ahead. */
enum { AHEAD = 4 * CACHE_LINE };

/* The second half follows the first by some rows, so that it does not wait for the first's sums. If
   all columns compete for the same sets of the cache, it also keeps clear of the first's lines. */
INLINE int64_t lag_for(int64_t lda)
{
    return lda * (int64_t)sizeof(stored) % 2048 ? CACHE_LINE : AHEAD + 2 * CACHE_LINE;
}

/* A strip of rows, within a panel of columns. Rows count from the top of the strip. `down` must not
   be a whole number of pages from `sums`, or each load from it would wait for the store before. */
typedef struct {
    const struct matrix_vector *p;
    const stored *a;
    int64_t lda, top, rows;
    reg *kept;
    reg sums[STRIP / REG_ROWS];
    packed_multiplier across[PANEL], down[STRIP]; /* x, for the panel and for the strip */
} strip;

/* The tile at row i and column j, of which only a part may exist. */
OUT_OF_LINE void add_tile(strip *s, int64_t i, int64_t j, reg *dot)
{
    const int64_t rows = least(s->rows - i, REG_ROWS);
    const int64_t columns = least(s->p->a.columns - j, REG_ROWS);
    reg tile[REG_ROWS], *sum = s->sums + i / REG_ROWS;
    load_tile(s->a + i + j * s->lda, s->lda, rows, columns, tile);
    *sum = plus_terms(*sum, tile, s->across + j % PANEL, columns);
    reg_transpose(tile, LB_PARTS);
    *dot = plus_terms(*dot, tile, s->down + i, rows);
}

/* The same on the diagonal, where half of the tile comes from its mirror image. */
OUT_OF_LINE reg plus_diagonal_tile(const strip *s, int64_t i, reg sum)
{
    const int64_t count = least(s->rows - i, REG_ROWS), j = s->top + i;
    const bool lower = !s->p->a.above;
    reg tile[REG_ROWS], mirror[REG_ROWS];
    load_tile(s->a + i + j * s->lda, s->lda, count, count, tile);
    memcpy(mirror, tile, sizeof tile);
    reg_transpose(mirror, LB_PARTS);
    UNROLL
    for (int k = 0; k < REG_ROWS; k++) {
        const reg image = LB_PARTS == 1 ? mirror[k] : reg_mul(mirror[k], reg_pairs(1, -1));
        const reg above = lower ? image : tile[k], below = lower ? tile[k] : image;
        const reg zero = reg_splat(s->p->a.conjugated ? LITERAL(-0.0) : 0); /* which becomes +0 */
        const reg rest = reg_splice(LB_PARTS == 2 ? 2 * k + 2 : 0, zero, below);
        tile[k] = reg_splice(LB_PARTS * k + 1, above, rest);
    }
    return plus_terms(sum, tile, s->across + j % PANEL, count);
}

/* Whole tiles, down half of a whole group. */
typedef struct {
    reg dot[HALF], *dots;
    const stored *a;
    const packed_multiplier *across;
    int64_t lda, end;
    int64_t jump; /* from `end` to the start of the next group */
} half;

/* Adds one register's rows. The dots are put away at the end of each panel. */
INLINE void add_half(strip *s, half *h, int64_t i)
{
    const packed_multiplier *across = h->across, *down = s->down + i;
    const stored *column = h->a + i;
    reg *sum = s->sums + (uint64_t)i / REG_ROWS, tiles[HALF][REG_ROWS];
    __asm__("" : "+r"(across), "+r"(down)); /* or each address would want a register */
    UNROLL
    for (int k = 0; k < HALF * REG_ROWS; k++) {
        column += k ? h->lda : 0;
        __asm__("" : "+r"(column));
        tiles[k / REG_ROWS][k % REG_ROWS] = reg_load(column);
        if (sizeof(reg) == 64) /* a narrower one leaves no room among the loads */
            prefetch(column,
                     (AHEAD + (i + AHEAD < h->end ? 0 : h->jump)) * (int64_t)sizeof(stored));
    }
    reg more = *sum;
    UNROLL
    for (int t = 0; t < HALF; t++) {
        more = plus_terms(more, tiles[t], across + t * REG_ROWS, REG_ROWS);
        reg_transpose(tiles[t], LB_PARTS);
    }
    *sum = more;
    UNROLL
    for (int k = 0; k < HALF * REG_ROWS; k++)
        h->dot[k % HALF] = add_multiple(tiles[k % HALF][k / HALF], load_multiplier(down + k / HALF),
                                        h->dot[k % HALF], false);
    if (UNLIKELY((i + REG_ROWS) % PANEL == 0)) {
        UNROLL
        for (int t = 0; t < HALF; t++) {
            h->dots[i / PANEL * ABREAST + t] = h->dot[t];
            h->dot[t] = reg_splat(0);
        }
    }
}

/* This is where the time goes. */
OUT_OF_LINE void add_whole_tiles(strip *s, int64_t first, int64_t end, int64_t j, reg *dots)
{
    const int64_t lda = s->lda, lag = lag_for(lda);
    half halves[2];
    UNROLL
    for (int t = 0; t < ABREAST; t++) {
        half *h = halves + t / HALF;
        const int64_t column = j + t * REG_ROWS;
        if (t % HALF == 0)
            *h = (half){.dots = dots + t,
                        s->a + column * lda,
                        s->across + column % PANEL,
                        lda,
                        end,
                        GROUP * lda + first - end};
        h->dot[t % HALF] = dots[first / PANEL * ABREAST + t];
    }
    for (int64_t i = first; i < end + lag; i += REG_ROWS) {
        if (i < end)
            add_half(s, halves, i);
        if (i >= first + lag)
            add_half(s, halves + 1, i - lag);
    }
    UNROLL
    for (int t = 0; t < ABREAST; t++)
        dots[end / PANEL * ABREAST + t] = halves[t / HALF].dot[t % HALF];
}

/* The rows from i up to `end`, in a group of so many tiles. */
INLINE void add_rows(strip *s, int64_t i, int64_t end, int64_t j, int tiles, reg *dots)
{
    const int64_t whole = j + GROUP <= s->p->a.columns ? most(end / REG_ROWS * REG_ROWS, i) : i;
    if (i < whole)
        add_whole_tiles(s, i, whole, j, dots);
    for (i = whole; i < end; i += REG_ROWS)
        for (int t = 0; t < tiles; t++)
            add_tile(s, i, j + t * REG_ROWS, dots + i / PANEL * ABREAST + t);
}

enum { PANEL_REGS = PANEL / REG_ROWS };

/* Ends some panels of terms for the entries of y from `first` up to `end`. */
INLINE void end_panels(const strip *s, int64_t first, int64_t end, const reg *sums,
                       int64_t first_panel, int64_t count)
{
    if (!s->kept) {
        add_panels(s->p, first, end - first, sums, count, ABREAST);
        return;
    }
    const int64_t panels = rounded_up(s->p->a.rows, PANEL);
    for (int64_t i = first; i < end; i += REG_ROWS, sums++)
        for (int64_t k = 0; k < count; k++)
            s->kept[(i / PANEL * panels + first_panel + k) * PANEL_REGS + i % PANEL / REG_ROWS] =
                sums[k * ABREAST];
}

static void add_kept(const struct matrix_vector *p, const void *kept)
{
    const int64_t n = p->a.rows, panels = rounded_up(n, PANEL);
    for (int64_t k = 0; k < panels; k++)
        add_panels(p, k * PANEL, least(n - k * PANEL, PANEL),
                   (const reg *)kept + k * panels * PANEL_REGS, panels, PANEL_REGS);
}

/* The group of columns from j on. Its corner is the square that it has on the diagonal. It has
   ABREAST registers of dots for each panel of rows. */
INLINE void add_group(strip *s, int64_t j)
{
    const bool lower = !s->p->a.above;
    const int64_t last = least(j + GROUP, s->p->a.columns), corner = j - s->top;
    const bool has_corner = corner >= 0 && corner < s->rows;
    const int tiles = (int)rounded_up(last - j, REG_ROWS);
    const int64_t first = lower && has_corner ? corner : 0;
    const int64_t end = !lower && has_corner ? corner : s->rows;
    reg dots[(STRIP / PANEL + 1) * ABREAST];
    for (int64_t k = first / PANEL * ABREAST; k < (end / PANEL + 1) * ABREAST; k++)
        dots[k] = reg_splat(0);
    if (!has_corner) {
        add_rows(s, 0, end, j, tiles, dots);
    } else if (lower) {
        reg *sums = s->sums + corner / REG_ROWS, *own = dots + corner / PANEL * ABREAST;
        for (int t = 0; t < tiles; t++) {
            for (int left = 0; left < t; left++)
                add_tile(s, corner + t * REG_ROWS, j + left * REG_ROWS, own + left);
            own[t] = plus_diagonal_tile(s, corner + t * REG_ROWS, sums[t]);
        }
        add_rows(s, corner + GROUP, end, j, tiles, dots);
    } else {
        reg *sums = s->sums + corner / REG_ROWS, *own = dots + corner / PANEL * ABREAST;
        add_rows(s, 0, end, j, tiles, dots);
        for (int t = 0; t < tiles; t++) {
            for (int above = 0; above < t; above++)
                add_tile(s, corner + above * REG_ROWS, j + t * REG_ROWS, own + t);
            sums[t] = plus_diagonal_tile(s, corner + t * REG_ROWS, own[t]);
        }
    }
    const int64_t ended = !lower && has_corner ? end / PANEL : rounded_up(end, PANEL);
    if (ended > first / PANEL)
        end_panels(s, j, last, dots + first / PANEL * ABREAST, (s->top + first) / PANEL,
                   ended - first / PANEL);
}

static void hermitian_product(const struct matrix_vector *p, int64_t first_column,
                              int64_t end_column, void *kept)
{
    const int64_t n = p->a.rows;
    const bool lower = !p->a.above;
    const stored *x = p->x;
    strip s;
    s.p = p;
    s.kept = kept;
    s.lda = p->a.step;
    for (s.top = lower ? first_column : 0; s.top < (lower ? n : end_column); s.top += STRIP) {
        s.a = (const stored *)p->a.at + s.top;
        s.rows = least(n - s.top, STRIP);
        pack_vector(s.down, x + s.top * p->incx, p->incx, s.rows, !p->a.conjugated);
        for (int64_t panel = most(first_column, lower ? 0 : s.top);
             panel < least(end_column, lower ? s.top + s.rows : n); panel += PANEL) {
            const int64_t end = least(panel + PANEL, n);
            const int64_t first_row = lower ? most(panel - s.top, 0) : 0;
            const int64_t last_row = lower ? s.rows : least(end - s.top, s.rows);
            for (int64_t i = first_row; i < last_row; i += REG_ROWS)
                s.sums[i / REG_ROWS] = reg_splat(0);
            pack_vector(s.across, x + panel * p->incx, p->incx, end - panel, p->a.conjugated);
            for (int64_t j = panel; j < end; j += GROUP)
                add_group(&s, j);
            /* In a lower triangle, the panel's own rows have ended as dots. */
            const int64_t left = lower ? most(panel + PANEL - s.top, 0) : 0;
            if (left < last_row)
                end_panels(&s, s.top + left, s.top + last_row, s.sums + left / REG_ROWS,
                           panel / PANEL, 1);
        }
    }
}
