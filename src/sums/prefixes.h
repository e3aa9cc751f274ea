/* Cumulative sums on the CPU, in a sum's two steps.

   The first step runs down a line in each lane with a tally, and stores each prefix's rounding. If
   the tally's error leaves one of those in doubt, the second step does that block again with a
   running exact sum, which also renews the tally. No term is added exactly more than twice, so the
   cost is linear whatever the numbers are.

   Columns and short lines have a lane each. Any other line goes a block at a time, and the block is
   cut into a segment for each lane. Each lane starts from the tallies of the segments before it. */
#pragma once

#include "operations/copy.h"
#include "sums/decide.h"
#include "sums/running.h"

enum {
    PREFIX_BLOCK = 1024, /* the numbers that are worked on at once, as doubles */
    LONG_PREFIX = 48,    /* from this length on, a line repays being cut into segments */
    SHORT_LINES = 64     /* so many of the others stay in the cache while they are read across */
};

/* What a loop does. But for the format of a mixed case, each is a constant there. */
struct prefix_types {
    bool wide, is_f32; /* whether the tally has two words, and whether floats give floats */
    float_format result;
};

/* Calls f(arguments, types) for a task. */
#define WITH_PREFIX_TYPES(t, f, ...)                                                         \
    ((t)->r.result_type == LB_TYPE_F64                                                       \
         ? f(__VA_ARGS__, (struct prefix_types){true, false, format_of(LB_TYPE_F64)})        \
     : (t)->r.type == LB_TYPE_F64                                                            \
         ? f(__VA_ARGS__, (struct prefix_types){true, false, format_of((t)->r.result_type)}) \
     : (t)->r.result_type == LB_TYPE_F32                                                     \
         ? f(__VA_ARGS__, (struct prefix_types){false, true, format_of(LB_TYPE_F32)})        \
         : f(__VA_ARGS__, (struct prefix_types){false, false, format_of((t)->r.result_type)}))

static void load_doubles(double *restrict to, const char *from, int64_t step, int count, int type)
{
    float singles[PREFIX_BLOCK];
    const float *x = (const float *)from;
    if (type == LB_TYPE_F64 || step != 1) {
        lb_gather_line(count, (struct line){(char *)from, type, step}, to, LB_TYPE_F64);
        return;
    }
    if (type != LB_TYPE_F32) {
        lb_gather_line(count, (struct line){(char *)from, type, 1}, singles, LB_TYPE_F32);
        x = singles;
    }
    for (int i = 0; i < count; i++)
        to[i] = (double)x[i];
}

/* Numbers for a 16-bit type have already been rounded to it. */
static void store_doubles(char *to, int64_t step, const double *from, int count, int type)
{
    float singles[PREFIX_BLOCK];
    if (step != 1) {
        store_results(to, step * part_size(type), from, count, type);
    } else if (type == LB_TYPE_F64) {
        memcpy(to, from, (size_t)count * sizeof *from);
    } else {
        float *x = type == LB_TYPE_F32 ? (float *)to : singles;
        for (int i = 0; i < count; i++)
            x[i] = (float)from[i];
        if (type != LB_TYPE_F32)
            lb_scatter_line(count, singles, (struct line){to, type, 1});
    }
}

/* Whether numbers within a one-word tally's error may round to another float than it does. Only the
   midpoint of hi's own interval can be nearer than a quarter of an ulp. A sum of floats that is
   subnormal is itself a float, and is no farther than that either. */
INLINE mask may_round_otherwise(tally t)
{
    const real midpoint = from_bits((bits(t.hi) & ~(BIT(29) - 1)) | BIT(28));
    return exceeds(t.error + t.error, min(abs(t.hi - midpoint), abs(t.hi) * POW2(-26)));
}

/* Adds a term, and returns what is to be stored. A result that is not finite may be in doubt too.
 */
INLINE real next_prefix(running_tally *sum, real x, mask *doubt, struct prefix_types types)
{
    const tally t = plus_carefully(current(*sum), x, x, (struct terms){types.wide, false});
    const real result = types.is_f32 ? t.hi : certain_result(t, types.result);
    *doubt = either(*doubt, types.is_f32 ? may_round_otherwise(t) : is_nan(result));
    *sum = running(t);
    return result;
}

INLINE mask no_lanes(void) { return leading_lanes(0); }

INLINE tally tally_of_segments(const char *x, int height, bool wide)
{
    running_tally sum = running(empty_tally());
    for (size_t i = 0; i < (size_t)height; i += BLOCK_LANES) {
        real terms[BLOCK_LANES];
        load_transposed(x + i * sizeof(double), height * (int64_t)sizeof(double), terms);
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            sum = running(
                plus_carefully(current(sum), terms[k], terms[k], (struct terms){wide, false}));
    }
    return current(sum);
}

/* Returns the tally of all that comes before each lane's segment, and moves `before` past them
   all. A tally is moved along the lanes by reading it from another place in `board`. */
INLINE tally starts_of_segments(tally segments, tally *before, struct estimates *board)
{
    store_tally(board, 0, empty_tally());
    for (int gap = 1; gap < WIDTH; gap *= 2) {
        store_tally(board, WIDTH, segments);
        segments = merged(segments, load_tally(board, WIDTH - gap), true);
    }
    store_tally(board, 0, *before);
    store_tally(board, WIDTH, normalised_tally(merged(segments, *before, true)));
    const int last = 2 * WIDTH - 1;
    *before = (tally){splat(board->hi[last]), splat(board->lo[last]), splat(board->error[last])};
    return load_tally(board, WIDTH - 1);
}

/* The first step for a block of WIDTH segments. Returns whether a result is in doubt. */
INLINE bool scan_segments(const char *x, char *out, int height, tally *before,
                          struct prefix_types types)
{
    struct estimates board;
    tally t = starts_of_segments(tally_of_segments(x, height, types.wide), before, &board);
    if (!types.wide)
        t = (tally){t.hi, K(0.0), t.error + abs(t.lo)};
    running_tally sum = running(t);
    mask doubt = no_lanes();
    for (size_t i = 0; i < (size_t)height; i += BLOCK_LANES) {
        real terms[BLOCK_LANES];
        load_transposed(x + i * sizeof(double), height * (int64_t)sizeof(double), terms);
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            terms[k] = next_prefix(&sum, terms[k], &doubt, types);
        store_transposed(out + i * sizeof(double), height * (int64_t)sizeof(double), terms);
    }
    return any(doubt);
}

/* The first step for a task of one line that fits a block. */
OUT_OF_LINE bool scan_block(const struct task *t, tally *before)
{
    _Alignas(64) double block[PREFIX_BLOCK];
    const int n = (int)t->r.n, height = (int)rounded_up(n, WIDTH * BLOCK_LANES) * BLOCK_LANES;
    const bool is_whole = n == height * WIDTH;
    const bool reads_x = is_whole && t->r.type == LB_TYPE_F64 && t->r.x.element == 1;
    const bool writes_out = is_whole && t->r.result_type == LB_TYPE_F64 && t->r.out.element == 1;
    if (!reads_x)
        load_doubles(block, t->x, t->r.x.element, n, t->r.type);
    for (int i = n; i < height * WIDTH; i++)
        block[i] = -0.0;
    if (WITH_PREFIX_TYPES(t, scan_segments, reads_x ? t->x : (char *)block,
                          writes_out ? t->out : (char *)block, height, before))
        return false;
    if (!writes_out)
        store_doubles(t->out, t->r.out.element, block, n, t->r.result_type);
    return true;
}

/* Takes a running sum's nearest double away from it, and returns that. */
static real take_word(running_sum *s)
{
    const uint64_t pattern = running_result(s, format_of(LB_TYPE_F64));
    add_to_running(s, term_of(pattern ^ SIGN_BIT, format_of(LB_TYPE_F64)));
    return from_bits(splat_word(pattern));
}

/* The second step for the same, after terms whose sum is given. Returns the tally of them all. */
OUT_OF_LINE tally scan_exactly(const struct task *t, const exact_sum *before)
{
    double block[PREFIX_BLOCK];
    const float_format result = format_of(t->r.result_type);
    const int size = part_size(t->r.result_type);
    running_sum s = {.size = *before};
    start_running(&s);
    load_doubles(block, t->x, t->r.x.element, (int)t->r.n, t->r.type);
    for (int64_t i = 0; i < t->r.n; i++) {
        uint64_t pattern;
        memcpy(&pattern, &block[i], sizeof pattern);
        add_to_running(&s, term_of(pattern, format_of(LB_TYPE_F64)));
        store_pattern(t->out + i * t->r.out.element * size, running_result(&s, result), size);
    }
    const real hi = take_word(&s), lo = take_word(&s);
    return (tally){hi, lo, abs(take_word(&s))};
}

static void scan_line(const struct task *t)
{
    struct task total = *t;
    total.r.operation = LB_SUM;
    exact_sum exact;
    int64_t added = 0; /* to the exact sum, which catches up only when it is needed */
    tally before = empty_tally();
    for (int64_t first = 0; first < t->r.n; first += PREFIX_BLOCK) {
        struct task block = some_elements(t, first, PREFIX_BLOCK);
        block.out += first * t->r.out.element * part_size(t->r.result_type);
        if (any(is_finite(before.hi)) && scan_block(&block, &before))
            continue;
        if (!added)
            exact_clear(&exact, true);
        const struct task skipped = some_elements(&total, added, first - added);
        lb_deposit_all(&skipped, first_lines(1), &exact, 1);
        exact_carry(&exact);
        added = first;
        before = scan_exactly(&block, &exact);
    }
}

/* The first step for some rows of a panel, in place. A doubt makes the line's error NaN. */
INLINE void scan_columns(double *tile, int width, int height, struct estimates *e,
                         struct prefix_types types)
{
    for (int k = 0; k < width; k += WIDTH) {
        running_tally sum = running(load_tally(e, k));
        mask doubt = no_lanes();
        for (double *x = tile + k; x < tile + (ptrdiff_t)height * width; x += width)
            store_real((char *)x, next_prefix(&sum, load_real((const char *)x), &doubt, types));
        const tally t = types.wide ? normalised_tally(current(sum)) : current(sum);
        store_tally(e, k, (tally){t.hi, t.lo, choose(doubt, QUIET_NAN, t.error)});
    }
}

/* Lists the lines that are in doubt, and returns their number. */
OUT_OF_LINE int scan_panel(const struct task *t, int undecided[])
{
    _Alignas(64) double tile[PREFIX_BLOCK];
    struct estimates e;
    const lb_reduction *r = &t->r;
    const int lines = (int)r->lines, width = (int)rounded_up(lines, WIDTH) * WIDTH;
    clear_estimates(t, &e);
    for (int64_t first = 0; first < r->n; first += PREFIX_BLOCK / width) {
        const int height = (int)least(PREFIX_BLOCK / width, r->n - first);
        for (int64_t i = 0; i < height; i++)
            load_doubles(tile + i * width, t->x + (first + i) * r->x.element * part_size(r->type),
                         r->x.line, lines, r->type);
        for (int64_t i = 0; i < height; i++)
            for (int k = lines; k < width; k++)
                tile[i * width + k] = 0;
        WITH_PREFIX_TYPES(t, scan_columns, tile, width, height, &e);
        for (int64_t i = 0; i < height; i++)
            store_doubles(t->out + (first + i) * r->out.element * part_size(r->result_type),
                          r->out.line, tile + i * width, lines, r->result_type);
    }
    int count = 0;
    for (int k = 0; k < lines; k++)
        if (__builtin_isnan(e.error[k]))
            undecided[count++] = k;
    return count;
}

static void scan_real_lines(const struct task *t)
{
    const bool is_adjacent = lines_are_adjacent(&t->r);
    const bool is_across = t->r.lines >= 4 && (is_adjacent || t->r.n < LONG_PREFIX);
    const int most = !is_across ? 1 : is_adjacent ? PANEL_SUMS : SHORT_LINES;
    for (int64_t first = 0; first < t->r.lines; first += most) {
        const struct task panel = some_lines(t, first, most);
        int undecided[PANEL_SUMS];
        undecided[0] = 0;
        for (int k = is_across ? scan_panel(&panel, undecided) : 1; k--;) {
            const struct task line = some_lines(&panel, undecided[k], 1);
            scan_line(&line);
        }
    }
}

/* Each part of a complex line is a real line. */
static void scan(const struct task *t)
{
    const int parts = parts_of(t->r.type);
    struct task part = *t;
    lb_reduction *r = &part.r;
    r->type = part_type(r->type);
    r->result_type = part_type(r->result_type);
    r->x = r->y = (lb_strides){r->x.line * parts, r->x.element * parts};
    r->out = (lb_strides){r->out.line * parts, r->out.element * parts};
    for (int k = 0; k < parts; k++) {
        part.x = part.y = t->x + (ptrdiff_t)k * part_size(r->type);
        part.out = t->out + (ptrdiff_t)k * part_size(r->result_type);
        scan_real_lines(&part);
    }
}
