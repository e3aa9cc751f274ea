/* The f64 product of f32 factors, which are widened as they are packed for the microkernel. This
   file is compiled once for each build. */
#include LB_LANES

#include "attention/wider_product.h"
#include "attention/bound.h"
#include "matrix/microkernel.h"
#include "matrix/workspace.h"
#include "operations/lane_kernels.h"
#include "sums/whole_vectors.h"

/* A block of c, whose sums stay in the second cache with a panel of b. */
enum { ROWS = 96, VECTORS = 128 / WIDTH };

/* The squares of a row are spread over its lanes. The norms are squared until the last panel. */
struct block {
    int64_t rows, columns, vectors;
    real row_squares[ROWS], column_norms[VECTORS];
    real a[MR][PANEL / WIDTH];
    real *b,
        *sums; /* a micro-panel for each vector of columns, and a row of vectors for each row */
};

/* Puts each vector of a line `gap` vectors after the last, and adds its squares to theirs. */
INLINE void widen(const float *x, int64_t step, int64_t n, real *to, int64_t gap, real squares[],
                  int64_t squares_gap)
{
    float gathered[PANEL];
    _Static_assert(VECTORS * WIDTH <= PANEL, "a block's row must fit");
    if (step != 1) {
        lb_gather_line(n, (struct line){(float *)x, LB_TYPE_F32, step}, gathered, LB_TYPE_F32);
        x = gathered;
    }
    FOR_LANES(n, i, count, {
        const char *from = (const char *)(x + i);
        const real wide = count == WIDTH ? load_f32(from) : load_first_f32(from, count);
        *to = wide;
        *squares = fma(wide, wide, *squares);
        to += gap;
        squares += squares_gap;
    });
}

/* Masks leave whole stretches of the weights zero, and those are passed over. */
static void add_panel(struct block *block, const float *a, const lb_i64 step[], int64_t depth)
{
    for (int64_t first = 0; first < block->rows; first += MR) {
        const int64_t rows = least(MR, block->rows - first);
        real all_squares = K(0.0), tile[MR];
        for (int64_t i = 0; i < rows; i++) {
            real squares = K(0.0);
            widen(a + (first + i) * step[0], step[1], depth, block->a[i], 1, &squares, 0);
            block->row_squares[first + i] = block->row_squares[first + i] + squares;
            all_squares = all_squares + squares;
        }
        for (int64_t j = 0; j < block->vectors && any(invert(is_zero(all_squares))); j++) {
            microkernel((strided){(const stored *)block->a, PANEL, 1}, rows,
                        block->b + j * (PANEL + 1), depth, false, tile);
            real *sums = block->sums + first * block->vectors + j;
            for (int64_t i = 0; i < rows; i++)
                sums[i * block->vectors] = sums[i * block->vectors] + tile[i];
        }
    }
}

/* Returns whether an entry is NaN. */
static bool round_row(const struct block *block, int64_t row, int64_t k, struct line c)
{
    scalar low[VECTORS * WIDTH], high[VECTORS * WIDTH];
    const real of_row = bound_of_row(splat(sum_of_lanes(block->row_squares[row])), k);
    for (int64_t j = 0; j < block->vectors; j++) {
        const real sum = block->sums[row * block->vectors + j];
        const real bound = of_row * block->column_norms[j];
        store_some(low + j * WIDTH, WIDTH, sum - bound);
        store_some(high + j * WIDTH, WIDTH, sum + bound);
    }
    float gathered[VECTORS * WIDTH], *entries = c.step == 1 ? c.at : gathered;
    int has_nan = 0;
    for (int64_t j = 0; j < block->columns; j++) {
        entries[j] = entry_between(low[j], high[j]);
        has_nan |= entries[j] != entries[j];
    }
    if (c.step != 1)
        lb_scatter_line(block->columns, gathered, c);
    return has_nan;
}

static bool multiply_block(struct block *block, const struct weighted_sum *w, int64_t member,
                           int64_t top, int64_t left)
{
    const float *a = row_in(&w->a, member, top).at;
    const float *b = (const float *)start_of(&w->b, member) + left * w->b.step[1];
    block->rows = least(ROWS, w->m - top);
    block->columns = least((int64_t)VECTORS * WIDTH, w->n - left);
    block->vectors = rounded_up(block->columns, WIDTH);
    memset(block->row_squares, 0, (size_t)block->rows * sizeof(real));
    memset(block->column_norms, 0, sizeof block->column_norms);
    memset(block->sums, 0, (size_t)(block->rows * block->vectors) * sizeof(real));
    for (int64_t first = 0; first < w->k; first += PANEL) {
        const int64_t depth = least(PANEL, w->k - first);
        for (int64_t p = 0; p < depth; p++)
            widen(b + (first + p) * w->b.step[0], w->b.step[1], block->columns, block->b + p,
                  PANEL + 1, block->column_norms, 1);
        add_panel(block, a + first * w->a.step[1], w->a.step, depth);
    }
    for (int64_t j = 0; j < block->vectors; j++)
        block->column_norms[j] = sqrt(block->column_norms[j]);
    bool has_nan = false;
    for (int64_t i = 0; i < block->rows; i++) {
        struct line c = row_in(&w->c, member, top + i);
        c.at = (float *)c.at + left * c.step;
        has_nan |= round_row(block, i, w->k, c);
    }
    return has_nan;
}

wider_product BUILT(lb_wider_product_);

lb_status BUILT(lb_wider_product_)(const struct weighted_sum *w, lb_i64 member, bool *leaves_any)
{
    const int64_t vectors = least(VECTORS, rounded_up(w->n, WIDTH));
    const int64_t room = vectors * (PANEL + 1 + least(ROWS, w->m)) * (int64_t)sizeof(real);
    struct block *block =
        allocate_aligned(WORKSPACE_ALIGNMENT, aligned_size((int64_t)sizeof *block + room));
    if (!block)
        return LB_NO_MEMORY;
    block->b = (real *)(block + 1);
    block->sums = block->b + vectors * (PANEL + 1);
    for (int64_t top = 0; top < w->m; top += ROWS)
        for (int64_t left = 0; left < w->n; left += (int64_t)VECTORS * WIDTH)
            *leaves_any |= multiply_block(block, w, member, top, left);
    free_aligned(block);
    return LB_SUCCESS;
}
