/* The f64 product of f32 factors, which are widened as they are packed for the microkernel. This
   file is compiled once for each build. */
#include LB_LANES

#include "attention/wider_steps.h"
#include "matrix/workspace.h"

/* A block of c, whose sums stay in the second cache with a panel of b. */
enum { ROWS = 144, VECTORS = COLUMNS / WIDTH, PANEL_STEP = PANEL + 1 };

/* So few rows would not repay packing b. */
enum { FEW_ROWS = 4 };

/* The squares of a row are spread over its lanes. The norms are squared until the last panel. */
struct block {
    real row_squares[ROWS], column_norms[VECTORS];
    real a[MR][PANEL / WIDTH];
    real *b, *sums; /* a micro-panel for each vector of columns, and those vectors for each row */
    int64_t rows, columns, vectors;
    int64_t multiplied; /* the first vectors, which are not packed */
};

/* Returns the row's squares. */
INLINE real pack_row(const float *a, int64_t step, int64_t depth, real *to)
{
    carried squares = carry(K(0.0));
    FOR_LANES(depth, p, count, {
        const real x = widened(a + p * step, step, count);
        store_some((scalar *)to + p, WIDTH, x);
        squares = accumulate(squares, x, x, false);
    });
    return carried_value(squares);
}

/* Takes vector j of a panel's columns. It is multiplied by `height` rows, or packed if that is 0.
   Where there are few chains, even and odd terms have their own. */
INLINE void take_vector(struct block *block, int64_t j, const float *b, const lb_i64 step[2],
                        int64_t depth, int count, int height)
{
    const int twins = height < 2 ? 2 : 1;
    scalar *to = (scalar *)(block->b + j * PANEL_STEP);
    const int64_t down = step[0], along = step[1];
    const bool is_dense = down == block->columns; /* so the next panel is fetched in order */
    const int64_t ahead = PANEL * down + (is_dense ? j * (PANEL - 1) * WIDTH : 0);
    const int64_t pace = is_dense ? WIDTH : down;
    carried sums[2][FEW_ROWS + 1]; /* the squares come last */
    UNROLL
    for (int k = 0; k < 2 * (height + 1); k++)
        sums[k % 2][k / 2] = carry(K(0.0));
    for (int64_t p = 0; p < depth; p += twins) {
        UNROLL
        for (int k = 0; k < twins; k++) {
            if (p + k == depth)
                break;
            const real x = widened(b + (p + k) * down, along, count);
            prefetch(b, (ahead + (p + k) * pace) * (int64_t)sizeof *b);
            sums[k][height] = accumulate(sums[k][height], x, x, false);
            UNROLL
            for (int i = 0; i < height; i++)
                sums[k][i] =
                    accumulate(sums[k][i], splat(((scalar *)block->a[i])[p + k]), x, false);
            if (height == 0)
                store_some(to + (p + k) * WIDTH, WIDTH, x);
        }
    }
    UNROLL
    for (int i = 0; i <= height; i++) {
        real *total = i < height ? block->sums + i * block->vectors : block->column_norms;
        total[j] += carried_value(sums[0][i]) + carried_value(sums[1][i]);
    }
}

OUT_OF_LINE void take_columns(struct block *block, const float *b, const lb_i64 step[2],
                              int64_t depth)
{
    const lb_i64 in_runs[] = {step[0], 1};
    for (int64_t j = 0; j < block->vectors; j++) {
        const float *from = b + j * WIDTH * step[1];
        const int count = (int)least(WIDTH, block->columns - j * WIDTH);
        if (count < WIDTH || step[1] != 1)
            take_vector(block, j, from, step, depth, count, 0);
        else if (j >= block->multiplied)
            take_vector(block, j, from, in_runs, depth, WIDTH, 0);
        else if (block->rows == 1)
            take_vector(block, j, from, in_runs, depth, WIDTH, 1);
        else if (block->rows == 2)
            take_vector(block, j, from, in_runs, depth, WIDTH, 2);
        else if (block->rows == 3)
            take_vector(block, j, from, in_runs, depth, WIDTH, 3);
        else
            take_vector(block, j, from, in_runs, depth, WIDTH, FEW_ROWS);
    }
}

/* Packs up to MR rows, and returns whether any weight is not zero. Masks leave long stretches that
   are. */
OUT_OF_LINE bool take_rows(struct block *block, int64_t first, const float *a, const lb_i64 step[2],
                           int64_t depth)
{
    bool has_weight = false;
    for (int64_t i = first; i < least(first + MR, block->rows); i++) {
        real *to = block->a[i - first];
        const real squares = step[1] == 1 ? pack_row(a + i * step[0], 1, depth, to)
                                          : pack_row(a + i * step[0], step[1], depth, to);
        block->row_squares[i] += squares;
        has_weight |= any(invert(is_zero(squares)));
    }
    return has_weight;
}

OUT_OF_LINE void add_tiles(struct block *block, int64_t first, int64_t depth)
{
    const int64_t rows = least(MR, block->rows - first), vectors = block->vectors;
    for (int64_t j = block->multiplied; j < vectors; j++)
        add_tile((strided){(const stored *)block->a, PANEL, 1}, rows, block->b + j * PANEL_STEP,
                 depth, block->sums + first * vectors + j, vectors);
}

static void multiply_block(struct block *block, const struct weighted_sum *w, const float *a,
                           const float *b)
{
    memset(block->row_squares, 0, (size_t)block->rows * sizeof(real));
    memset(block->column_norms, 0, sizeof block->column_norms);
    memset(block->sums, 0, (size_t)(block->rows * block->vectors) * sizeof(real));
    for (int64_t p = 0; p < w->k; p += PANEL) {
        const int64_t depth = least(PANEL, w->k - p);
        bool has_columns = false;
        for (int64_t i = 0; i < block->rows; i += MR) {
            if (!take_rows(block, i, a + p * w->a.step[1], w->a.step, depth))
                continue;
            if (!has_columns)
                take_columns(block, b + p * w->b.step[0], w->b.step, depth);
            has_columns = true;
            add_tiles(block, i, depth);
        }
    }
    for (int64_t j = 0; j < block->vectors; j++)
        block->column_norms[j] = sqrt(block->column_norms[j]);
}

/* The rows from `top` on that a block holds. */
static lb_status multiply_rows(struct block *block, const struct weighted_sum *w, int64_t member,
                               int64_t top)
{
    bool has_nan[ROWS] = {0};
    block->rows = least(ROWS, w->m - top);
    for (int64_t left = 0; left < w->n; left += COLUMNS) {
        block->columns = least(COLUMNS, w->n - left);
        block->vectors = rounded_up(block->columns, WIDTH);
        block->multiplied =
            block->rows <= FEW_ROWS && w->b.step[1] == 1 ? block->columns / WIDTH : 0;
        multiply_block(block, w, row_in(&w->a, member, top).at,
                       (const float *)start_of(&w->b, member) + left * w->b.step[1]);
        for (int64_t i = 0; i < block->rows; i++) {
            struct line c = row_in(&w->c, member, top + i);
            c.at = (float *)c.at + left * c.step;
            const real bound = bound_of_row(splat(sum_of_lanes(block->row_squares[i])), w->k);
            has_nan[i] |= round_row(block->columns, block->sums + i * block->vectors,
                                    largest_lane(bound), block->column_norms, c);
        }
    }
    lb_status status = LB_SUCCESS;
    for (int64_t i = 0; i < block->rows && !status; i++)
        status = has_nan[i] ? lb_mend_weighted_row(w, member, top + i) : status;
    return status;
}

wider_product BUILT(lb_wider_product_);

lb_status BUILT(lb_wider_product_)(const struct weighted_sum *w, lb_i64 member)
{
    const int64_t vectors = least(VECTORS, rounded_up(w->n, WIDTH));
    const int64_t room = vectors * (PANEL_STEP + least(ROWS, w->m)) * (int64_t)sizeof(real);
    struct block *block =
        allocate_aligned(WORKSPACE_ALIGNMENT, aligned_size((int64_t)sizeof *block + room));
    if (!block)
        return LB_NO_MEMORY;
    block->b = (real *)(block + 1);
    block->sums = block->b + vectors * PANEL_STEP;
    lb_status status = LB_SUCCESS;
    for (int64_t top = 0; top < w->m && !status; top += ROWS)
        status = multiply_rows(block, w, member, top);
    free_aligned(block);
    return status;
}
