/* A few rows times a matrix, which is read once, where it lies. This is gemv too. The file is
   compiled once for each type of input (LB_ELEMENT) and build.

   A register holds neighbouring entries of a row of B, and so the sums of neighbouring entries of
   C. Each entry of A becomes a multiplier for it. If B is stored by rows, a few of them at a time
   are added to a strip of sums in the cache. If it is stored by columns, a few of those are read
   along and transposed in registers, so that each sum still runs in the order of its terms. */
#define LB_SCALAR_LANES
#include LB_LANES

#include "lanes/scalar.h"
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

/* Adds `depth` rows of B to the sums of `rows` rows of C, in `width` registers each. If `some` is
   not 0, the register has only so many entries. */
INLINE void add_rows(problem t, const input *b, const packed_multiplier *x, int64_t depth,
                     reg sums[], int rows, int width, int64_t some)
{
    reg sum[CHAINS];
    UNROLL
    for (int k = 0; k < width * rows; k++)
        sum[k] = sums[k / rows * t.height + k % rows];
    for (int64_t q = 0, step = t.s->b.row; q < depth; q++, b += step, x += t.height) {
        UNROLL
        for (int e = 0; e < width; e++) {
            reg entries =
                some ? load_first_inputs(b, some) : load_inputs(b + (int64_t)e * REG_ROWS);
            UNROLL
            for (int i = 0; i < rows; i++)
                sum[e * rows + i] =
                    add_multiple(entries, load_multiplier(x + i), sum[e * rows + i], t.second);
        }
    }
    UNROLL
    for (int k = 0; k < width * rows; k++)
        sums[k / rows * t.height + k % rows] = sum[k];
}

/* The same for a whole strip of columns. */
INLINE void add_strip(problem t, const input *b, const packed_multiplier *x, int64_t depth,
                      reg sums[], int64_t columns)
{
    const int rows = (int)least(t.height, 4), width = (int)least(CHAINS / rows, 4);
    int64_t j = 0;
    for (; j + (int64_t)width * REG_ROWS <= columns;
         j += (int64_t)width * REG_ROWS, sums += (int64_t)width * t.height)
        for (int i = 0; i < t.height; i += rows)
            add_rows(t, b + j, x + i, depth, sums + i, rows, width, 0);
    for (; j < columns; j += REG_ROWS, sums += t.height)
        add_rows(t, b + j, x, depth, sums, t.height, 1, least(columns - j, REG_ROWS));
}

INLINE void multiply_by_rows(problem t)
{
    const lb_product *s = t.s;
    const int64_t strip = BUFFER / (int64_t)sizeof(stored) / t.height;
    reg sums[BUFFER / sizeof(reg)];
    packed_multiplier x[STREAMS * THIN / LB_PARTS];
    for (int64_t j = 0; j < s->n; j += strip) {
        int64_t columns = least(s->n - j, strip), count = rounded_up(columns, REG_ROWS);
        for (int64_t panel = 0; panel < s->k; panel += PANEL) {
            memset(sums, 0, (size_t)(count * t.height) * sizeof(reg));
            for (int64_t p = panel; p < least(panel + PANEL, s->k); p += STREAMS) {
                int64_t depth = least(s->k - p, STREAMS);
                pack_multipliers(t, x, p, depth);
                add_strip(t, t.b + p * s->b.row + j, x, depth, sums, columns);
            }
            for (int64_t i = 0; i < s->m; i++)
                for (int64_t e = 0, at = j; e < count; e++, at += REG_ROWS)
                    store_c(t, i, at, add_sum(t, sums[e * t.height + i], load_c(t, i, at)));
        }
    }
}

/* Entry p of a register's columns. */
INLINE reg gather(const input *const columns[REG_ROWS], int64_t p)
{
    stored entries[REG_ROWS];
    for (int j = 0; j < REG_ROWS; j++)
        entries[j] = widened(columns[j] + p);
    return reg_load(entries);
}

INLINE void add_term(problem t, reg entries, const packed_multiplier *x, reg sum[])
{
    UNROLL
    for (int i = 0; i < t.height; i++)
        sum[i] = add_multiple(entries, load_multiplier(x + i), sum[i], t.second);
}

INLINE void add_tile(problem t, const input *const columns[REG_ROWS], int64_t at,
                     const packed_multiplier *x, reg sum[])
{
    const scalar *from[REG_ROWS];
    reg tile[TILE_LANES];
    UNROLL
    for (int j = 0; j < REG_ROWS; j++)
        from[j] = (const scalar *)(columns[j] + at);
    reg_load_tile(from, 0, LB_PARTS, tile);
    UNROLL
    for (int64_t k = 0; k < TILE_DEPTH; k++)
        add_term(t, unpaired(tile, (int)k), x + k * t.height, sum);
}

/* Asks for the next `group` columns at the pace at which these are used. */
INLINE void fetch_ahead(problem t, const input *first, int64_t p, int64_t group)
{
    enum { STEPS = 64 / sizeof(input) / TILE_DEPTH }; /* that use up a cache line */
    const int64_t each = rounded_up(group, STEPS),
                  step = (int64_t)((uint64_t)p / TILE_DEPTH % STEPS);
    UNROLL
    for (int64_t j = 0; j < each; j++)
        prefetch(first + p, (group + step * each + j) * t.s->b.column * (int64_t)sizeof(input));
}

/* A few columns times a single row make few chains. They can be summed in lockstep with a twin: the
   columns after them, or their next panel. */
enum twin { NO_TWIN, NEXT_COLUMNS, NEXT_PANEL };

enum {
    FEW_CHAINS =
        2 * LB_PARTS, /* fewer leave the processor idle, since each waits for its last step */
    LAST_CACHE =
        8 << 20 /* from beyond it, the jumps between twin panels cost more than they gain */
};

/* Adds one panel of `width` registers of columns to c, and the twin too. */
INLINE void add_panel(problem t, const input *const columns[], const packed_multiplier *x,
                      int64_t first, int64_t end, reg c[], int width, enum twin twin)
{
    const int each = width * t.height, twins = twin == NO_TWIN ? 1 : 2;
    const int64_t apart = twin == NEXT_PANEL ? PANEL : t.s->b.column * width * REG_ROWS;
    reg sum[2 * CHAINS];
    UNROLL
    for (int k = 0; k < twins * each; k++)
        sum[k] = reg_splat(0);
    int64_t p = first;
    for (; p + TILE_DEPTH <= end; p += TILE_DEPTH) {
        int64_t at[2] = {p, p + apart};
        if (t.height > 1 && twin == NO_TWIN)
            fetch_ahead(t, columns[0], p, (int64_t)width * REG_ROWS);
        if (twin == NEXT_COLUMNS) /* or the compiler would want a register for each column */
            __asm__("" : "+r"(at[0]), "+r"(at[1]));
        UNROLL
        for (int64_t k = 0; k < (int64_t)twins * width; k++)
            add_tile(t, columns + k % width * REG_ROWS, at[k / width],
                     x + (twin == NEXT_PANEL ? at[k / width] : p) * t.height, sum + k * t.height);
    }
    for (; p < end; p++) {
        UNROLL
        for (int64_t k = 0; k < (int64_t)twins * width; k++)
            add_term(t, gather(columns + k % width * REG_ROWS, p + k / width * apart),
                     x + p * t.height, sum + k * t.height);
    }
    UNROLL
    for (int k = 0; k < twins * each; k++) {
        reg *to = c + (twin == NEXT_PANEL ? k % each : k);
        *to = add_sum(t, sum[k], *to);
    }
}

/* Adds `depth` terms from `start` on, for a group of columns from j on. Past the end of B, the last
   column is repeated. */
INLINE void add_columns(problem t, const packed_multiplier *x, int64_t start, int64_t depth,
                        int64_t j, int width, enum twin twin)
{
    const int count = width * t.height * (twin == NEXT_COLUMNS ? 2 : 1);
    const input *columns[2 * STREAMS];
    reg c[2 * CHAINS];
    UNROLL
    for (int e = 0; e < width * REG_ROWS; e++)
        columns[e] = t.b + least(j + e, t.s->n - 1) * t.s->b.column + start;
    for (int64_t k = 0; k < count; k++)
        c[k] = load_c(t, k % t.height, j + k / t.height * REG_ROWS);
    int64_t p = 0;
    bool is_cached = (double)t.s->n * (double)t.s->k * sizeof(input) < LAST_CACHE;
    for (; twin == NEXT_PANEL && is_cached && p + PANEL + PANEL <= depth; p += PANEL + PANEL)
        add_panel(t, columns, x, p, p + PANEL, c, width, NEXT_PANEL);
    for (; p < depth; p += PANEL)
        add_panel(t, columns, x, p, least(p + PANEL, depth), c, width,
                  twin == NEXT_PANEL ? NO_TWIN : twin);
    for (int64_t k = 0; k < count; k++)
        store_c(t, k % t.height, j + k / t.height * REG_ROWS, c[k]);
}

/* Columns that are a multiple of this many bytes apart compete for the same sets of the cache. */
enum { CRITICAL_STRIDE = 2048 };

INLINE void multiply_by_columns(problem t)
{
    const lb_product *s = t.s;
    const int width = (int)most(least(STREAMS / REG_ROWS, CHAINS / t.height), 1);
    const bool is_idle = width * t.height < FEW_CHAINS;
    const bool collides = s->b.column * (int64_t)sizeof(input) % CRITICAL_STRIDE == 0;
    const int64_t run = BUFFER / (int64_t)sizeof(packed_multiplier) / t.height,
                  group = (int64_t)width * REG_ROWS;
    packed_multiplier x[BUFFER / sizeof(packed_multiplier)];
    for (int64_t start = 0; start < s->k; start += run) {
        int64_t depth = least(s->k - start, run), j = 0;
        pack_multipliers(t, x, start, depth);
        for (; t.height == 1 && width <= 2 && !collides && j + 2 * group <= s->n; j += 2 * group)
            add_columns(t, x, start, depth, j, width, NEXT_COLUMNS);
        for (; j < s->n; j += group)
            add_columns(t, x, start, depth, j, width, is_idle ? NEXT_PANEL : NO_TWIN);
    }
}

/* Each way of storing B, each height and each order of factors gets its own copy of the code. */
typedef void variant(const problem *t);

#define VARIANTS(name, height, second)                                                    \
    static void name##_by_rows(const problem *t)                                          \
    {                                                                                     \
        multiply_by_rows((problem){t->s, t->a, t->b, t->c, t->alpha, height, second});    \
    }                                                                                     \
    static void name##_by_columns(const problem *t)                                       \
    {                                                                                     \
        multiply_by_columns((problem){t->s, t->a, t->b, t->c, t->alpha, height, second}); \
    }
#define BOTH(name)                        \
    {                                     \
        name##_by_rows, name##_by_columns \
    }

VARIANTS(one, 1, false)
VARIANTS(two, 2, false)
VARIANTS(four, 4, false)
#if LB_PARTS == 1
VARIANTS(eight, 8, false)

static variant *const variants[1][4][2] = {{BOTH(one), BOTH(two), BOTH(four), BOTH(eight)}};
#else
VARIANTS(one_second, 1, true)
VARIANTS(two_second, 2, true)
VARIANTS(four_second, 4, true)

static variant *const variants[2][3][2] = {{BOTH(one), BOTH(two), BOTH(four)},
                                           {BOTH(one_second), BOTH(two_second), BOTH(four_second)}};
#endif

static variant *variant_for(const lb_product *s)
{
    bool by_columns = s->b.column != 1;
    return variants[LB_PARTS == 2 && !s->swapped][(s->m > 1) + (s->m > 2) + (s->m > 4)][by_columns];
}

/* C = beta C, along whichever way C's entries are closer together. */
static void scale_c(const lb_product *s, const stored *beta, stored *c)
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

thin_kernel BUILT(lb_thin_kernel_);

void BUILT(lb_thin_kernel_)(const struct product *p)
{
    const lb_product *s = &p->shape;
    const multiplier alpha = multiplier_of(*(const stored *)p->alpha, 1, true);
    for (int64_t member = 0; member < s->count; member++) {
        stored *c = (stored *)p->c + index_in(&s->c, 0, 0, member);
        if (s->scales || s->clears || s->k == 0)
            scale_c(s, p->beta, c);
        if (s->k > 0)
            variant_for(s)(&(problem){.s = s,
                                      .a = (const input *)p->a + index_in(&s->a, 0, 0, member),
                                      .b = (const input *)p->b + index_in(&s->b, 0, 0, member),
                                      .c = c,
                                      .alpha = &alpha});
    }
}
