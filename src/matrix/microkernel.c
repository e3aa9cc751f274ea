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

/* Adds the products of one row of the micro-panel with the entries that are `offset` bytes along
   the rows. The empty assembly hides the offset from the compiler. That keeps it to one offset for
   all of the rows, and makes it load an entry again where there is no register to keep it in. */
INLINE int64_t add_products(const char *const rows[], int64_t offset, const element *x, int height,
                            bool second, carried sum[][LB_PARTS])
{
    carried lanes = carry(K(0.0));
    UNROLL
    for (int64_t line = 0; line < (int64_t)sizeof(element) / 64; line++)
        prefetch(x, AHEAD + 64 * line);
    UNROLL
    for (int k = 0; k < LB_PARTS * LB_PARTS; k++) {
        struct term t = terms[second][k];
        if (k == 0 || t.lanes != terms[second][k - 1].lanes) {
            __asm__ volatile("" : "+r"(offset) : : "memory");
            lanes = carry(load_real((const char *)((const real *)x + t.lanes)));
        }
        UNROLL
        for (int r = 0; r < height; r++) {
            real entry = splat(((const loose_scalar *)(rows[r] + offset))[t.entry]);
            sum[r][t.sum] = accumulate(sum[r][t.sum], entry, carried_value(lanes), t.negated);
        }
    }
    return offset;
}

/* A tile of `height` rows. If fewer `rows` exist, the last is repeated. The loop is unrolled so
   that a panel takes few enough turns for the processor to foresee the last. */
INLINE void sum_tile(strided a, int64_t rows, const element *x, int64_t depth, int height,
                     bool second, bool resumes, element tile[])
{
    const int64_t step = a.column * (int64_t)sizeof(stored);
    const char *row[MR];
    carried sum[MR][LB_PARTS];
    UNROLL
    for (int r = 0; r < height; r++) {
        row[r] = (const char *)(a.at + least(r, rows - 1) * a.row);
        __asm__("" : "+r"(row[r]));
        UNROLL
        for (int k = 0; k < LB_PARTS; k++)
            sum[r][k] = carry(K(0.0));
    }
    if (UNLIKELY(resumes)) {
        UNROLL
        for (int r = 0; r < height * LB_PARTS; r++)
            sum[r / LB_PARTS][r % LB_PARTS] = carry(load_real((const char *)((real *)tile + r)));
    }
    int64_t offset = 0;
    for (; depth % TURN; depth--)
        offset = add_products(row, offset, x++, height, second, sum) + step;
    for (const element *end = x + depth; x < end; x += TURN) {
        UNROLL
        for (int k = 0; k < TURN; k++)
            offset = add_products(row, offset, x + k, height, second, sum) + step;
    }
    UNROLL
    for (int r = 0; r < height * LB_PARTS; r++)
        ((carried *)tile)[r] = sum[r / LB_PARTS][r % LB_PARTS];
}

/* Each copy of the loop has every register to itself. Fewer rows get a shorter tile. */
#define TILE_KERNEL(name, thirds, second)                                             \
    static void name(const strided *a, int64_t rows, const element *x, int64_t depth, \
                     bool resumes, element tile[])                                    \
    {                                                                                 \
        sum_tile(*a, rows, x, depth, MR *(thirds) / 3, second, resumes, tile);        \
    }

TILE_KERNEL(short_tile, 1, false)
TILE_KERNEL(middling_tile, 2, false)
TILE_KERNEL(whole_tile, 3, false)
#if LB_PARTS == 2
TILE_KERNEL(short_second_tile, 1, true)
TILE_KERNEL(middling_second_tile, 2, true)
TILE_KERNEL(whole_second_tile, 3, true)
#endif

tile_kernel *const TILE_KERNELS[LB_PARTS][3] = {
    {short_tile, middling_tile, whole_tile},
#if LB_PARTS == 2
    {short_second_tile, middling_second_tile, whole_second_tile}
#endif
};
