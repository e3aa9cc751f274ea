/* symv and hemv, with the bits of gemv on the whole matrix, and with the stored triangle read once.

   A stored tile serves twice. As it lies, it adds terms to the sums of its rows. Transposed, it is
   the tile's mirror image, and adds terms to the sums of its columns, which are here called dots.
   The tiles are taken down each group of columns, and the groups from left to right. So in either
   triangle every entry of y meets its terms in order. In the panel that has its diagonal entry, a
   row's sum goes on as its dot, or its dot as its sum. */
#pragma once

#include "blas/kernels/tiles.h"

/* Each dot waits for its own last step, so a group has a few tiles side by side. */
enum { ABREAST = !REG_BLOCKS ? 1 : REG_ROWS < 4 ? 4 : 16 / REG_ROWS, GROUP = ABREAST * REG_ROWS };

/* A strip of rows, within a panel of columns. Rows count from the top of the strip. */
typedef struct {
    const struct matrix_vector *p;
    const stored *a;
    int64_t lda, top, rows;
    reg sums[STRIP / REG_ROWS];
    packed_multiplier down[STRIP], across[PANEL]; /* x, for the strip and for the panel */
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
    const reg zero = reg_splat(s->p->a.conjugated ? LITERAL(-0.0) : 0);
    reg tile[REG_ROWS], mirror[REG_ROWS];
    load_tile(s->a + i + j * s->lda, s->lda, count, count, tile);
    memcpy(mirror, tile, sizeof tile);
    reg_transpose(mirror, LB_PARTS);
    UNROLL
    for (int k = 0; k < REG_ROWS; k++) {
        const reg image = LB_PARTS == 1 ? mirror[k] : reg_mul(mirror[k], reg_pairs(1, -1));
        const reg above = lower ? image : tile[k], below = lower ? tile[k] : image;
        const reg rest = LB_PARTS == 1 ? below : reg_splice(2 * k + 2, zero, below);
        tile[k] = reg_splice(LB_PARTS * k + 1, above, rest);
    }
    return plus_terms(sum, tile, s->across + j % PANEL, count);
}

/* Whole tiles of a whole group. This is where the time goes. */
OUT_OF_LINE void add_whole_tiles(strip *s, int64_t i, int64_t end, int64_t j, reg dots[ABREAST])
{
    const packed_multiplier *across = s->across + j % PANEL;
    const int64_t lda = s->lda;
    const stored *first = s->a + j * lda;
    reg dot[ABREAST];
    memcpy(dot, dots, sizeof dot);
    for (reg *sums = s->sums + i / REG_ROWS; i < end; i += REG_ROWS, sums++) {
        const stored *column = first + i;
        reg sum = *sums, tile[REG_ROWS];
        UNROLL
        for (int t = 0; t < ABREAST; t++) {
            UNROLL
            for (int k = 0; k < REG_ROWS; k++) {
                __asm__("" : "+r"(column)); /* or each column would want a register */
                tile[k] = reg_load(column);
                column += t + 1 < ABREAST || k + 1 < REG_ROWS ? lda : 0;
            }
            sum = plus_terms(sum, tile, across + t * REG_ROWS, REG_ROWS);
            reg_transpose(tile, LB_PARTS);
            dot[t] = plus_terms(dot[t], tile, s->down + i, REG_ROWS);
        }
        *sums = sum;
    }
    memcpy(dots, dot, sizeof dot);
}

/* The rows from i up to `end`, in a group of so many tiles. */
INLINE void add_rows(strip *s, int64_t i, int64_t end, int64_t j, int tiles, reg dots[ABREAST])
{
    const int64_t whole = j + GROUP <= s->p->a.columns ? most(end / REG_ROWS * REG_ROWS, i) : i;
    if (i < whole)
        add_whole_tiles(s, i, whole, j, dots);
    for (i = whole; i < end; i += REG_ROWS)
        for (int t = 0; t < tiles; t++)
            add_tile(s, i, j + t * REG_ROWS, dots + t);
}

INLINE void finish_rows(const struct matrix_vector *p, int64_t i, int64_t end, const reg sums[])
{
    for (; i < end; i += REG_ROWS)
        add_to_vector((stored *)p->y + i * p->incy, p->incy, least(end - i, REG_ROWS), p->alpha,
                      *sums++);
}

/* The group of columns from j on. */
INLINE void add_group(strip *s, int64_t j)
{
    const bool lower = !s->p->a.above;
    const int64_t last = least(j + GROUP, s->p->a.columns), corner = j - s->top;
    const int tiles = (int)rounded_up(last - j, REG_ROWS);
    const int64_t start = lower && corner > 0 ? corner / PANEL * PANEL : 0;
    for (int64_t i = start; i < s->rows && (lower || i <= corner); i += PANEL) {
        const int64_t end = least(i + PANEL, s->rows);
        reg dots[ABREAST] = {0};
        if (corner < i || corner >= end) {
            add_rows(s, i, end, j, tiles, dots);
            finish_rows(s->p, j, last, dots);
            continue;
        }
        reg *sums = s->sums + corner / REG_ROWS;
        if (lower) {
            for (int t = 0; t < tiles; t++) {
                for (int left = 0; left < t; left++)
                    add_tile(s, corner + t * REG_ROWS, j + left * REG_ROWS, dots + left);
                dots[t] = plus_diagonal_tile(s, corner + t * REG_ROWS, sums[t]);
            }
            add_rows(s, corner + GROUP, end, j, tiles, dots);
            finish_rows(s->p, j, last, dots);
        } else {
            add_rows(s, i, corner, j, tiles, dots);
            for (int t = 0; t < tiles; t++) {
                for (int above = 0; above < t; above++)
                    add_tile(s, corner + above * REG_ROWS, j + t * REG_ROWS, dots + t);
                sums[t] = plus_diagonal_tile(s, corner + t * REG_ROWS, dots[t]);
            }
        }
    }
}

static void hermitian_product(const struct matrix_vector *p)
{
    const int64_t n = p->a.rows;
    const bool lower = !p->a.above;
    const stored *x = p->x;
    strip s;
    s.p = p;
    s.lda = p->a.step;
    for (s.top = 0; s.top < n; s.top += STRIP) {
        s.a = (const stored *)p->a.at + s.top;
        s.rows = least(n - s.top, STRIP);
        pack_vector(s.down, x + s.top * p->incx, p->incx, s.rows, !p->a.conjugated);
        for (int64_t panel = lower ? 0 : s.top; panel < (lower ? s.top + s.rows : n);
             panel += PANEL) {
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
                finish_rows(p, s.top + left, s.top + last_row, s.sums + left / REG_ROWS);
        }
    }
}
