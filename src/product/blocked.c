/* A product by Goto's loops around the microkernel. This file is compiled once for each type of
   input (LB_ELEMENT) and build.

   A block of A, of MC rows and KC columns, is packed into rows and lives in the last cache. A block
   of B, of KC rows and NC columns, is packed into micro-panels and lives in the second. MR rows of
   A stay in the first while the micro-panels stream past them, so C is visited along its rows. KC
   is a whole number of panels, and the tile of C is updated after each. */
#include LB_LANES

#include "matrix/microkernel.h"
#include "matrix/pack_lanes.h"
#include "matrix/pack_rows.h"
#include "product/kernels.h"

enum {
    KC = (sizeof(stored) < 16 ? 2 : 1) * PANEL,
    NC = (256 << 10) / (KC * sizeof(stored)),
    MC = 1032, /* a multiple of MR */
    /* Packing A does not pay if its rows will meet no more micro-panels than this. */
    FEW_PANELS = 4,
    SMALL_MATRIX = 32 << 10
};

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

/* The shortest tile waits for its own sums, so the last two share their rows rather than have one.
 */
INLINE int64_t height_for(int64_t rows)
{
    return rows <= MR ? rows : rows <= MR + MR / 3 ? 2 * MR / 3 : MR;
}

/* Multiplies a block of A by a packed block of B. */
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

/* A block of B that is stored by rows is taken a few rows at a time, so that the reads follow them.
 */
OUT_OF_LINE void pack_micro_panels(element *to, const input *at, const lb_view *v, int64_t depth,
                                   int64_t columns)
{
    int64_t run = v->column == 1 && columns > NR ? STREAMS : depth;
    for (int64_t p = 0; p < depth; p += run) {
        element *x = to + p;
        for (int64_t j = 0; j < columns; j += NR, x += panel_step(depth)) {
            vectors some = {v->row, v->column, least(depth - p, run), least(columns - j, NR)};
            for (int64_t q = 0; run < depth && q < run; q++)
                prefetch_inputs(at, (p + run + q) * v->row + j, NR);
            pack_vectors(x, at + p * v->row + j * v->column, some);
            for (int64_t q = 0; LB_PARTS == 2 && v->conjugated && q < some.length; q++)
                x[q] = conjugated_by(x[q], -1);
        }
    }
}

INLINE bool packs_a(const lb_product *s)
{
    bool is_small = s->n <= FEW_PANELS * NR && (s->a.column == 1 || s->m <= FEW_PANELS * NR);
    return PAIRING > 1 || (LB_PARTS == 2 && s->a.conjugated) || !is_small;
}

/* The workspace holds the block of B, and then that of A. What suits a product suits its parts. */
INLINE int64_t packed_b_size(const lb_product *s)
{
    return rounded_up(least(s->n, NC), NR) * panel_step(least(s->k, KC));
}

static size_t workspace_size(const lb_product *s)
{
    int64_t a_size = packs_a(s) ? least(s->m, MC) * pitch_for(least(s->k, KC)) : 0;
    return aligned_size(packed_b_size(s) * (int64_t)sizeof(element) +
                        a_size * (int64_t)sizeof(stored));
}

INLINE void multiply_member(const lb_product *s, block *b, stored *c, element *packed_b,
                            stored *packed_a)
{
    region all = {s->m, s->n, s->lowest, s->highest};
    for (int64_t i = 0; i < s->m; i += MC) {
        for (int64_t p = 0; p < s->k; p += KC) {
            b->depth = least(s->k - p, KC);
            b->scales = p == 0 && s->scales;
            b->clears = p == 0 && s->clears;
            b->finishes = p + KC >= s->k;
            const input *from = b->a + i * s->a.row + p * s->a.column;
            strided rows = {(const stored *)from, s->a.row, s->a.column};
            if (packed_a) {
                rows = (strided){packed_a, pitch_for(b->depth), 1};
                pack_rows(packed_a, rows.row, from, s->a.row, s->a.column, least(s->m - i, MC),
                          b->depth, s->a.conjugated);
            }
            for (int64_t j = 0; j < s->n; j += NC) {
                region r = part_at(all, i, j, MC, NC);
                if (is_void(r))
                    continue;
                pack_micro_panels(packed_b, b->b + p * s->b.row + j * s->b.column, &s->b, b->depth,
                                  r.columns);
                macrokernel(b, rows, packed_b, r, c + i * b->ldc + j);
            }
        }
    }
}

/* The processor does not foresee a batch of small products, so each fetches the next one's matrices
   as it goes. Matrices with wide gaps between their lines are left alone. */
INLINE int64_t fetched_by_a_tile(const lb_product *s)
{
    int64_t span = 1 + most((s->m - 1) * s->a.row + (s->k - 1) * s->a.column,
                            (s->k - 1) * s->b.row + (s->n - 1) * s->b.column);
    if (s->count == 1 || span > SMALL_MATRIX / (int64_t)sizeof(input) ||
        span > 2 * s->k * most(s->m, s->n))
        return 0;
    return rounded_up(span, rounded_up(s->m, MR) * rounded_up(s->n, NR));
}

static void multiply_all(const struct product *p, void *workspace)
{
    const lb_product *s = &p->shape;
    block b = {.alpha = {{-1}}, .ldc = s->c.row, .subtracts = s->subtracts, .swapped = s->swapped};
    if (!s->subtracts) {
        b.alpha = *(const stored *)p->alpha;
        b.beta = *(const stored *)p->beta;
    }
    stored *packed_a = packs_a(s) ? (stored *)((element *)workspace + packed_b_size(s)) : NULL;
    b.fetched = fetched_by_a_tile(s);
    for (int64_t member = 0; member < s->count; member++) {
        b.a = (const input *)p->a + index_in(&s->a, 0, 0, member);
        b.b = (const input *)p->b + index_in(&s->b, 0, 0, member);
        b.next_a = s->a.stride;
        b.next_b = s->b.stride;
        multiply_member(s, &b, (stored *)p->c + index_in(&s->c, 0, 0, member), workspace, packed_a);
    }
}

extern const struct blocked_kernel BUILT(lb_blocked_kernel_);
const struct blocked_kernel BUILT(lb_blocked_kernel_) = {MR, NR, workspace_size, multiply_all};
