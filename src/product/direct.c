/* A product of one short panel. Nothing is packed: a tile of sums stays in registers from its first
   term to its last, and goes straight to C. The file is compiled once for each type (LB_ELEMENT)
   and build, and is empty of work in the scalar builds, which would gain nothing. */
#define LB_SCALAR_LANES
#include LB_LANES

#ifdef LANES
enum { HAS_SIMD = 0 };
#else
enum { HAS_SIMD = 1 };
#endif

#include "lanes/scalar.h"
#include "matrix/blocks.h"
#include "product/thin_by_columns.h"

enum { DIRECT_ROWS = 4 }; /* the most in a tile */

INLINE multiplier multiplier_at(problem t, const input *a)
{
    const stored x = widened(a);
    return multiplier_of(t.s->a.conjugated ? conjugate(x) : x, sign_for(t.s->b.conjugated),
                         t.second);
}

/* Adds a register of sums to C. If `some` is not 0, it has only so many entries. */
INLINE void add_to_c(problem t, reg sum, stored *c, int64_t some, bool clears)
{
    const int parts = (int)some * LB_PARTS;
    const reg before = clears ? reg_splat(0) : some ? reg_load_first(c, parts) : reg_load(c);
    const reg after = reg_canonical(add_sum(t, sum, before));
    if (some)
        reg_store_first(c, parts, after);
    else
        reg_store(c, after);
}

/* `width` registers of columns from j on, for a B that is stored by rows. In the last tile, the
   last row of A fills up the height. */
INLINE void direct_strip(problem t, int64_t j, int width, int64_t some)
{
    const lb_product s = *t.s;
    for (int64_t top = 0; top < s.m; top += t.height) {
        const input *a[DIRECT_ROWS], *b = t.b + j;
        reg sum[DIRECT_ROWS][4];
        UNROLL
        for (int i = 0; i < t.height; i++) {
            a[i] = t.a + least(top + i, s.m - 1) * s.a.row;
            UNROLL
            for (int e = 0; e < width; e++)
                sum[i][e] = reg_splat(0);
        }
        int64_t at = 0, left = s.k;
        do {
            reg entries[4];
            UNROLL
            for (int64_t e = 0; e < width; e++)
                entries[e] = some ? load_first_inputs(b, some) : load_inputs(b + e * REG_ROWS);
            UNROLL
            for (int i = 0; i < t.height; i++) {
                const multiplier x = multiplier_at(t, a[i] + at);
                UNROLL
                for (int e = 0; e < width; e++)
                    sum[i][e] = add_multiple(entries[e], x, sum[i][e], t.second);
            }
            at += s.a.column;
            b += s.b.row;
        } while (--left);
        UNROLL
        for (int i = 0; i < t.height; i++) {
            if (top + i >= s.m)
                break;
            UNROLL
            for (int64_t e = 0; e < width; e++)
                add_to_c(t, sum[i][e], t.c + (top + i) * s.c.row + j + e * REG_ROWS, some,
                         s.clears);
        }
    }
}

INLINE void direct_by_rows(problem t)
{
    const int width = t.height < 4 ? 4 : DIRECT_WIDTH;
    const int64_t n = t.s->n, wide = (int64_t)width * REG_ROWS;
    int64_t j = 0;
    for (; j + wide <= n; j += wide)
        direct_strip(t, j, width, 0);
    if (width > 2 && j + 2 * (int64_t)REG_ROWS <= n) {
        direct_strip(t, j, 2, 0);
        j += 2 * (int64_t)REG_ROWS;
    }
    if (j + REG_ROWS <= n) {
        direct_strip(t, j, 1, 0);
        j += REG_ROWS;
    }
    if (j < n)
        direct_strip(t, j, 1, n - j);
}

/* Adds the terms of the tile that begins with term p, but for the first `skipped`. */
INLINE reg add_transposed(problem t, const scalar *const columns[], int64_t p, int64_t skipped,
                          reg sum)
{
    reg tile[TILE_LANES];
    reg_load_tile(columns, p * LB_PARTS, LB_PARTS, tile);
    UNROLL
    for (int k = 0; k < TILE_DEPTH; k++)
        if (k >= skipped)
            sum = add_multiple(tile[k], multiplier_at(t, t.a + (p + k) * t.s->a.column), sum,
                               t.second);
    return sum;
}

/* One row times a B that is stored by columns. The last tile of terms may overlap the one before
 * it. */
INLINE void direct_by_columns(problem t)
{
    const lb_product s = *t.s;
    for (int64_t j = 0; j < s.n; j += REG_ROWS) {
        const input *columns[REG_ROWS];
        UNROLL
        for (int e = 0; e < REG_ROWS; e++)
            columns[e] = t.b + least(j + e, s.n - 1) * s.b.column;
        reg sum = reg_splat(0);
        int64_t p = 0;
        for (; p + TILE_DEPTH <= s.k; p += TILE_DEPTH)
            sum = add_transposed(t, (const scalar *const *)columns, p, 0, sum);
        if (p > 0 && p < s.k)
            sum = add_transposed(t, (const scalar *const *)columns, s.k - TILE_DEPTH,
                                 p + TILE_DEPTH - s.k, sum);
        for (int64_t q = 0; p == 0 && q < s.k; q++)
            sum = add_multiple(gather(columns, q), multiplier_at(t, t.a + q * s.a.column), sum,
                               t.second);
        if (j + REG_ROWS <= s.n)
            add_to_c(t, sum, t.c + j, 0, s.clears);
        else
            add_to_c(t, sum, t.c + j, s.n - j, s.clears);
    }
}

/* Each way of storing B, each height and each order of factors gets its own copy of the code. */
#define VARIANT(name, way, height, second)                                                   \
    static void name(const struct product *p)                                                \
    {                                                                                        \
        const lb_product *s = &p->shape;                                                     \
        const multiplier alpha = multiplier_of(*(const stored *)p->alpha, 1, true);          \
        way((problem){s, (const input *)p->a + s->a.first, (const input *)p->b + s->b.first, \
                      (stored *)p->c + s->c.first, &alpha, height, second});                 \
    }
#define VARIANTS(order, second)                               \
    VARIANT(order##_by_columns, direct_by_columns, 1, second) \
    VARIANT(order##_one, direct_by_rows, 1, second)           \
    VARIANT(order##_two, direct_by_rows, 2, second)           \
    VARIANT(order##_four, direct_by_rows, DIRECT_ROWS, second)

/* clang-format off */
VARIANTS(first, false)
#if LB_PARTS == 2
VARIANTS(second, true)
#endif

static thin_kernel *const variants[LB_PARTS][4] = {
    {first_by_columns, first_one, first_two, first_four},
#if LB_PARTS == 2
    {second_by_columns, second_one, second_two, second_four}
#endif
};
/* clang-format on */

INLINE void multiply_one(const struct product *p)
{
    const lb_product *s = &p->shape;
    if (s->scales)
        scale_c(s, p->beta, (stored *)p->c + s->c.first);
    variants[LB_PARTS == 2 && !s->swapped][s->b.column != 1 ? 0 : least(s->m, 3)](p);
}

INLINE void copy_b_by_rows(struct product *p, stored *rows)
{
    lb_product *s = &p->shape;
    for (int64_t q = 0; q < s->k; q++)
        for (int64_t j = 0; j < s->n; j++)
            rows[q * s->n + j] = ((const stored *)p->b)[index_in(&s->b, q, j, 0)];
    p->b = rows;
    s->b = (lb_view){.row = s->n, .column = 1, .conjugated = s->b.conjugated};
}

/* Each strip of columns passes over A and C, so it takes no more rows than stay in the cache. */
enum { BLOCK_ROWS = 64 };

OUT_OF_LINE void multiply_in_blocks(const struct product *p)
{
    stored rows[TALL_TERMS * THIN * THIN];
    for (int64_t member = 0; member < p->shape.count; member++) {
        struct product one = *p;
        keep_members(&one.shape, member, member + 1);
        if (one.shape.b.column != 1)
            copy_b_by_rows(&one, rows);
        const lb_product all = one.shape;
        for (int64_t i = 0; i < all.m; i += BLOCK_ROWS) {
            one.shape = all;
            keep_rows(&one.shape, i, least(i + BLOCK_ROWS, all.m));
            multiply_one(&one);
        }
    }
}

thin_kernel BUILT(lb_direct_kernel_);

void BUILT(lb_direct_kernel_)(const struct product *p)
{
    const lb_product *s = &p->shape;
    if (!HAS_SIMD)
        return;
    if (s->count == 1 && s->m <= (s->b.column == 1 ? BLOCK_ROWS : 1))
        multiply_one(p);
    else
        multiply_in_blocks(p);
}
