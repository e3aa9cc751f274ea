/* The microkernel, which is compiled once for each type (LB_ELEMENT) and build. */
#include LB_LANES

#include "matrix/microkernel.h"

enum {
    TURN = LANES > 1 ? 4 / LB_PARTS : 1, /* the rows of the micro-panel in one turn of the loop */
    AHEAD = 8 * sizeof(element)          /* how far ahead they are fetched into the first cache */
};

typedef scalar loose_scalar __attribute__((aligned(1))); /* a part of a `stored` */

/* A multiply_add is made of terms: a part of the broadcast entry times a part of the lanes, which
   is added to a part of the sum. The first list has the broadcast entry as the first factor, and
   the second has it as the second. Each keeps multiply_add's order within each part of the sum. */
static const struct term {
    int entry, lanes, sum;
    bool negated;
} terms[2][4] = {{{0, 0, 0, false}, {1, 0, 1, false}, {1, 1, 0, true}, {0, 1, 1, false}},
                 {{0, 0, 0, false}, {1, 1, 0, true}, {0, 1, 1, false}, {1, 0, 1, false}}};

/* Where the next entry of each row is. A tile has a pointer for each row, and the entries are
   `offset` bytes on. But x86-64 has too few registers for twelve, so a full tile of that height has
   one for each three rows, which are `offset` bytes apart. */
typedef struct {
    const char *row[MR];
    int64_t offset;
    bool is_full;
} cursor;

INLINE const loose_scalar *entry_in(const cursor *c, int r)
{
    return (const loose_scalar *)(c->is_full ? c->row[r / 3] + r % 3 * c->offset
                                             : c->row[r] + c->offset);
}

/* The empty assembly hides a value from the compiler, which would otherwise want a register for
   each address that follows from it. */
INLINE void advance(cursor *c, int64_t step)
{
    c->offset += c->is_full ? 0 : step;
    UNROLL
    for (int r = 0, n = c->is_full ? MR / 3 : 0; r < n; r++) {
        c->row[r] += step;
        __asm__("" : "+r"(c->row[r]));
    }
}

/* Adds the products of one row of the micro-panel with the next entries. The assembly also makes
   the compiler load an entry again where there is no register to keep it in. */
INLINE void add_products(cursor *c, int64_t step, const element *x, int height, bool second,
                         carried sum[][LB_PARTS])
{
    carried lanes = carry(K(0.0));
    UNROLL
    for (int64_t line = 0; line < (int64_t)sizeof(element) / 64; line++)
        prefetch(x, AHEAD + 64 * line);
    UNROLL
    for (int k = 0; k < LB_PARTS * LB_PARTS; k++) {
        struct term t = terms[second][k];
        if (k == 0 || t.lanes != terms[second][k - 1].lanes) {
            __asm__ volatile("" : "+r"(c->offset) : : "memory");
            lanes = carry(load_real((const char *)((const real *)x + t.lanes)));
        }
        UNROLL
        for (int r = 0; r < height; r++) {
            real entry = splat(entry_in(c, r)[t.entry]);
            sum[r][t.sum] = accumulate(sum[r][t.sum], entry, carried_value(lanes), t.negated);
        }
    }
    advance(c, step);
}

/* A tile of `height` rows. If fewer `rows` exist, the last is repeated. The loop is unrolled so
   that a panel takes few enough turns for the processor to foresee the last. */
INLINE void sum_tile(strided a, int64_t rows, const element *x, int64_t depth, int height,
                     bool is_full, bool second, bool resumes, element tile[])
{
    const int64_t step = a.column * (int64_t)sizeof(stored);
    cursor c = {.offset = is_full ? a.row * (int64_t)sizeof(stored) : 0, .is_full = is_full};
    carried sum[MR][LB_PARTS];
    UNROLL
    for (int r = 0, n = is_full ? MR / 3 : height; r < n; r++) {
        c.row[r] = (const char *)(a.at + (is_full ? 3 * r : least(r, rows - 1)) * a.row);
        __asm__("" : "+r"(c.row[r]));
    }
    UNROLL
    for (int r = 0; r < height * LB_PARTS; r++)
        sum[r / LB_PARTS][r % LB_PARTS] = carry(K(0.0));
    if (UNLIKELY(resumes)) {
        UNROLL
        for (int r = 0; r < height * LB_PARTS; r++)
            sum[r / LB_PARTS][r % LB_PARTS] = carry(load_real((const char *)((real *)tile + r)));
    }
    for (; depth % TURN; depth--)
        add_products(&c, step, x++, height, second, sum);
    for (const element *end = x + depth; x < end; x += TURN) {
        UNROLL
        for (int k = 0; k < TURN; k++)
            add_products(&c, step, x + k, height, second, sum);
    }
    UNROLL
    for (int r = 0; r < height * LB_PARTS; r++)
        ((carried *)tile)[r] = sum[r / LB_PARTS][r % LB_PARTS];
}

/* Each copy of the loop has every register to itself. Fewer rows get a shorter tile. */
#define TILE_KERNEL(name, thirds, is_full, second)                                      \
    static void name(const strided *a, int64_t rows, const element *x, int64_t depth,   \
                     bool resumes, element tile[])                                      \
    {                                                                                   \
        sum_tile(*a, rows, x, depth, MR *(thirds) / 3, is_full, second, resumes, tile); \
    }

TILE_KERNEL(short_tile, 1, false, false)
TILE_KERNEL(middling_tile, 2, false, false)
TILE_KERNEL(tall_tile, 3, false, false)
#if LB_PARTS == 2
TILE_KERNEL(short_second_tile, 1, false, true)
TILE_KERNEL(middling_second_tile, 2, false, true)
TILE_KERNEL(tall_second_tile, 3, false, true)
#else
TILE_KERNEL(full_tile, 3, true, false)

static void full_or_tall_tile(const strided *a, int64_t rows, const element *x, int64_t depth,
                              bool resumes, element tile[])
{
    (rows >= MR ? full_tile : tall_tile)(a, rows, x, depth, resumes, tile);
}
#endif

tile_kernel *const TILE_KERNELS[LB_PARTS][3] = {
#if LB_PARTS == 1
    {short_tile, middling_tile, MR > 6 ? full_or_tall_tile : tall_tile},
#else
    {short_tile, middling_tile, tall_tile},
    {short_second_tile, middling_second_tile, tall_second_tile}
#endif
};
