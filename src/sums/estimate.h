/* The loops of a sum's first step. They go along a line, with its elements in the lanes, or across
   several lines, with one in each lane. */
#pragma once

#include "sums/tally.h"

enum {
    SHORT_LINE = 32,  /* below this, lines are added across and carefully */
    TILE_HEIGHT = 8,  /* more rows than this may evict each other from the cache */
    BAND_HEIGHT = 512 /* the rows that are added the quick way before a careful merge */
};

INLINE struct terms terms_of(const struct task *t)
{
    return (struct terms){is_wide(t->r.type) || is_wide(t->r.result_type),
                          adds_products(t->r.operation)};
}

/* Adds a run to a tally, each of whose lanes gets some of the terms. Floats take so few operations
   that the additions' latency would show, so they are added in pairs first. */
INLINE void add_run(tally *total, bool is_first, struct operands at, int n, struct terms of)
{
    running_tally t = running(empty_tally());
    int64_t i = 0;
    for (; !of.wide && i + 2 * WIDTH <= n; i += 2 * WIDTH) {
        prefetch_past(at, i * 4 + BUFFER_BYTES, 2 * WIDTH * 4, of);
        real pair = add_aside(term_at(at, i, WIDTH, of).hi, term_at(at, i + WIDTH, WIDTH, of).hi);
        t = running(plus_quickly(current(t), widen(pair), false));
    }
    for (; i + WIDTH <= n; i += WIDTH) {
        prefetch_ahead(at, i, of);
        t = running(plus_quickly(current(t), term_at(at, i, WIDTH, of), of.wide));
    }
    if (i < n) {
        dword term = term_at(at, i, n - (int)i, of);
        term.hi = choose(leading_lanes(n - (int)i), term.hi, K(-0.0));
        t = running(plus_quickly(current(t), term, of.wide));
    }
    tally sum = with_bound(current(t), n, of);
    *total = is_first ? sum : merged(*total, sum, of.wide);
}

/* Adds all of the lanes of tallies[k] to lane k of the sum. */
INLINE tally fold_lanes(tally sum, const tally tallies[WIDTH], bool has_low)
{
    if (WIDTH == 1)
        return merged(sum, tallies[0], has_low);
    running_tally t = running(empty_tally());
    carried errors = carry(sum.error);
    for (size_t k = 0; k < WIDTH; k += BLOCK_LANES) {
        real hi[BLOCK_LANES], lo[BLOCK_LANES], error[BLOCK_LANES];
        load_transposed((const char *)&tallies->hi + k * sizeof(scalar), sizeof(tally), hi);
        load_transposed((const char *)&tallies->lo + k * sizeof(scalar), sizeof(tally), lo);
        load_transposed((const char *)&tallies->error + k * sizeof(scalar), sizeof(tally), error);
        UNROLL
        for (int i = 0; i < BLOCK_LANES; i++) {
            t = running(plus_quickly(current(t), make_dword(hi[i], lo[i]), has_low));
            errors = carry(carried_value(errors) + error[i]);
        }
    }
    sum.error = carried_value(errors);
    return merged(sum, with_bound(current(t), 0, (struct terms){0}), has_low);
}

/* Blocks keep the quick way's errors small, and keep a complex line in cache between its passes. */
INLINE void add_line(tally sums[2][WIDTH], int k, const struct task *t, int line, struct terms of)
{
    const int block = BUFFER_BYTES / working_size(of.wide), operation = t->r.operation;
    buffer buffers[2];
    for (int64_t i = 0; i < t->r.n; i += block) {
        int n = (int)least(block, t->r.n - i);
        for (int part = 0; part < sums_in_line(t); part++) {
            for (int number = 0; number < passes_of(operation, t->r.type); number++) {
                struct operands at = fetch_runs(factors_of(t, part, number), operation, line, i, n,
                                                of.wide, buffers);
                add_run(&sums[part][k], !i && !number, at, n, of);
            }
        }
    }
}

/* The same for numbers that can be read where they lie. The parts of complex ones then alternate in
   the lanes. */
INLINE bool is_contiguous(const struct task *t, struct terms of)
{
    return part_type(t->r.type) == working_type(of.wide) && t->r.x.element == 1 &&
           t->r.y.element == 1 &&
           (parts_of(t->r.type) == 1 || (WIDTH > 1 && !reads_y(t->r.operation)));
}

INLINE tally only_where(mask m, tally t)
{
    return (tally){choose(m, t.hi, K(-0.0)), choose(m, t.lo, K(0.0)), choose(m, t.error, K(0.0))};
}

INLINE void add_contiguous_line(tally sums[2][WIDTH], int k, const struct task *t, int line,
                                struct terms of)
{
    const int64_t size = working_size(of.wide), block = BUFFER_BYTES / size;
    const int64_t parts = parts_of(t->r.type), n = t->r.n * parts;
    const char *x = t->x + line * t->r.x.line * parts * size;
    const char *y = t->y + line * t->r.y.line * parts * size;
    for (int64_t i = 0; i < n; i += block)
        add_run(&sums[0][k], !i, (struct operands){x + i * size, y + i * size},
                (int)least(block, n - i), of);
    if (!of.products && parts == 2) {
        sums[1][k] = only_where(odd_lanes(), sums[0][k]);
        sums[0][k] = only_where(invert(odd_lanes()), sums[0][k]);
    }
}

OUT_OF_LINE void add_lines(tally sums[2][WIDTH], const struct task *t, int first, int lines)
{
    const struct terms of = terms_of(t);
    const bool contiguous = is_contiguous(t, of);
    for (int k = 0; contiguous && k < lines; k++)
        WITH_TERMS(of, add_contiguous_line, sums, k, t, first + k);
    for (int k = 0; !contiguous && k < lines; k++)
        WITH_TERMS(of, add_line, sums, k, t, first + k);
}

OUT_OF_LINE void estimate_along(const struct task *t, struct estimates *e)
{
    const bool has_low =
        terms_of(t).wide || parts_of(t->r.type) == 2 || t->r.n > BUFFER_BYTES / working_size(false);
    tally sums[2][WIDTH];
    for (int first = 0; first < t->r.lines; first += WIDTH) {
        int lines = (int)least(WIDTH, t->r.lines - first);
        add_lines(sums, t, first, lines);
        for (int part = 0; part < sums_in_line(t); part++) {
            for (int k = lines; k < WIDTH; k++)
                sums[part][k] = empty_tally();
            int place = place_of_part(part) + first;
            store_tally(e, place,
                        has_low ? fold_lanes(load_tally(e, place), sums[part], true)
                                : fold_lanes(load_tally(e, place), sums[part], false));
        }
    }
}

struct tiles {
    struct tile x, y;
    int height;
};

INLINE tally add_columns(tally sum, struct tiles tiles, int lines, bool careful, struct terms of)
{
    running_tally t = running(sum);
    struct operands at = {tiles.x.at, tiles.y.at};
    for (int i = 0; i < tiles.height; i++, at.x += tiles.x.stride, at.y += tiles.y.stride) {
        prefetch_past(at, TILE_HEIGHT * tiles.x.stride, WIDTH * working_size(of.wide), of);
        real x = load_numbers(at.x, lines, of.wide), y = load_numbers(at.y, lines, of.wide);
        t = running(careful ? plus_carefully(current(t), x, y, of)
                            : plus_quickly(current(t), term_in_words(x, y, of), of.wide));
    }
    return current(t);
}

INLINE void add_tile(struct estimates *e, int place, struct tiles at, int lines, bool careful,
                     struct terms of)
{
    for (int k = 0; k < lines; k += WIDTH) {
        tally sum = load_tally(e, place + k);
        int count = (int)least(WIDTH, lines - k);
        if (count == WIDTH)
            sum = careful ? add_columns(sum, at, WIDTH, true, of)
                          : add_columns(sum, at, WIDTH, false, of);
        else
            sum = add_columns(sum, at, count, careful, of);
        store_tally(e, place + k, sum);
        at.x.at += (ptrdiff_t)WIDTH * working_size(of.wide);
        at.y.at += (ptrdiff_t)WIDTH * working_size(of.wide);
    }
}

/* A tile is as high as the buffer allows if it has few lines, which then share their cache lines.
 */
OUT_OF_LINE void add_pass_across(const struct task *t, struct factors f, struct estimates *e,
                                 int place, bool careful)
{
    const struct terms of = terms_of(t);
    const int room = BUFFER_BYTES / working_size(of.wide);
    const int most_height = t->r.lines <= 16 ? room / 16 : TILE_HEIGHT;
    const bool is_in_place = is_ready(f.x, f.x.line, of.wide) && is_ready(f.y, f.y.line, of.wide);
    const int most_lines = is_in_place ? PANEL_SUMS : room / most_height;
    buffer buffers[2];
    for (int64_t i = 0; i < t->r.n; i += most_height) {
        int height = (int)least(most_height, t->r.n - i);
        for (int first = 0; first < t->r.lines; first += most_lines) {
            int lines = (int)least(most_lines, t->r.lines - first);
            struct tiles at = {fetch_tile(moved(f.x, first, i), lines, height, of.wide, buffers),
                               .height = height};
            at.y = reads_y(t->r.operation)
                       ? fetch_tile(moved(f.y, first, i), lines, height, of.wide, buffers + 1)
                       : at.x;
            WITH_TERMS(of, add_tile, e, place + first, at, lines, careful);
        }
    }
}

static void add_across(const struct task *t, struct estimates *e, bool careful)
{
    for (int part = 0; part < sums_in_line(t); part++)
        for (int number = 0; number < passes_of(t->r.operation, t->r.type); number++)
            add_pass_across(t, factors_of(t, part, number), e, place_of_part(part), careful);
}

OUT_OF_LINE void estimate_across(const struct task *t, struct estimates *e)
{
    struct estimates band;
    for (int64_t i = 0; i < t->r.n; i += BAND_HEIGHT) {
        struct task rows = some_elements(t, i, BAND_HEIGHT);
        clear_estimates(t, &band);
        add_across(&rows, &band, false);
        FOR_ESTIMATES (t, part, first) {
            int place = place_of_part(part) + first;
            tally sum = with_bound(load_tally(&band, place), 2 * rows.r.n, terms_of(t));
            store_tally(e, place, merged(load_tally(e, place), sum, true));
        }
    }
}

static void estimate(const struct task *t, struct estimates *e)
{
    if (t->r.n < SHORT_LINE)
        add_across(t, e, true);
    else if (lines_are_adjacent(&t->r))
        estimate_across(t, e);
    else
        estimate_along(t, e);
}
