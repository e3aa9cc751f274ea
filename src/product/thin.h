/* What the direct kernel and the two forms of the thin one share. A register holds neighbouring
   entries of a row of B, and so the sums of neighbouring entries of C. Each entry of A becomes a
   multiplier for it. */
#pragma once

#include "matrix/input.h"
#include "matrix/multiplier.h"
#include "product/kernels.h"

enum {
    BUFFER = 16384, /* bytes for the sums or the multipliers, which is half of a first cache */
    CHAINS = 8,     /* so many sums at once keep the arithmetic ports busy */
    TILE_DEPTH = TILE_LANES * PAIRING / LB_PARTS /* the terms that one transpose yields */
};

/* One member. `height` is m rounded up to a power of two, and `second` says whether B's entries
   are the second factors. Both are constants for the compiler. */
typedef struct {
    const lb_product *s;
    const input *a, *b;
    stored *c;
    const multiplier *alpha;
    int height;
    bool second;
} problem;

/* C = beta C, along whichever way C's entries are closer together. */
OUT_OF_LINE void scale_c(const lb_product *s, const stored *beta, stored *c)
{
    bool by_rows = s->m == 1 || s->c.column == 1;
    int64_t lines = by_rows ? s->m : s->n, length = by_rows ? s->n : s->m;
    int64_t inc = by_rows ? s->c.column : s->c.row, ld = by_rows ? s->c.row : s->c.column;
    for (int64_t i = 0; i < lines; i++) {
        stored *line = c + i * ld;
        if (s->clears && inc == 1) {
            memset(line, 0, (size_t)length * sizeof(stored));
            continue;
        }
        for (int64_t j = 0; j < length; j++) {
            element x = s->clears ? zero_element() : broadcast(line + j * inc);
            put(line + j * inc, finished(s->scales ? multiply(broadcast(beta), x) : x));
        }
    }
}

/* The multipliers for `depth` terms from p on. The last row of A fills up the height. */
INLINE void pack_multipliers(problem t, packed_multiplier *restrict to, int64_t p, int64_t depth)
{
    const lb_product *s = t.s;
    for (int64_t i = 0; i < t.height; i++) {
        const input *row = t.a + least(i, s->m - 1) * s->a.row + p * s->a.column;
        for (int64_t q = 0; q < depth; q++) {
            stored x = widened(row + q * s->a.column);
            x = s->a.conjugated ? conjugate(x) : x;
            pack_multiplier(to + q * t.height + i,
                            multiplier_of(x, sign_for(s->b.conjugated), t.second));
        }
    }
}

/* The entries of row i of C from column j on, as many as a register holds and the row has. */
OUT_OF_LINE reg gather_c(const stored *c, int64_t inc, int64_t count)
{
    stored entries[REG_ROWS] = {0};
    for (int64_t e = 0; e < count; e++)
        entries[e] = c[e * inc];
    return reg_load(entries);
}

OUT_OF_LINE void scatter_c(stored *c, int64_t inc, int64_t count, reg value)
{
    stored entries[REG_ROWS];
    reg_store(entries, value);
    for (int64_t e = 0; e < count; e++)
        c[e * inc] = entries[e];
}

INLINE reg load_c(problem t, int64_t i, int64_t j)
{
    const lb_view *v = &t.s->c;
    int64_t count = least(t.s->n - j, REG_ROWS);
    if (i >= t.s->m || count <= 0)
        return reg_splat(0);
    const stored *c = t.c + i * v->row + j * v->column;
    return v->column == 1 && count == REG_ROWS ? reg_load(c) : gather_c(c, v->column, count);
}

INLINE void store_c(problem t, int64_t i, int64_t j, reg value)
{
    const lb_view *v = &t.s->c;
    int64_t count = least(t.s->n - j, REG_ROWS);
    if (i >= t.s->m || count <= 0)
        return;
    stored *c = t.c + i * v->row + j * v->column;
    if (v->column == 1 && count == REG_ROWS)
        reg_store(c, reg_canonical(value));
    else
        scatter_c(c, v->column, count, reg_canonical(value));
}

/* Ends a panel. alpha is the first factor. */
INLINE reg add_sum(problem t, reg sum, reg c) { return add_multiple(sum, *t.alpha, c, true); }
