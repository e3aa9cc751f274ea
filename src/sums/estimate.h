/* The loops of a sum's first step. They go along a line, with its elements in the lanes, or across
   several lines, with one in each lane. */
#pragma once

#include "sums/leading_lanes.h"
#include "sums/tally.h"

enum {
    WIDTH = LANES,
    SHORT_LINE = 32, /* below this, lines are added across and carefully */
    TILE_HEIGHT = 32
};

/* Calls f(arguments, terms) with constant terms. */
#define WITH_TERMS(of, f, ...)                                                     \
    ((of).wide       ? (of).products ? f(__VA_ARGS__, (struct terms){true, true})  \
                                     : f(__VA_ARGS__, (struct terms){true, false}) \
           : (of).products ? f(__VA_ARGS__, (struct terms){false, true})           \
                     : f(__VA_ARGS__, (struct terms){false, false}))

INLINE struct terms terms_of(const struct task *t)
{
    return (struct terms){is_wide(t->r.type) || is_wide(t->r.result_type),
                          adds_products(t->r.operation)};
}

INLINE dword term_at(struct operands at, int64_t i, int count, struct terms of)
{
    int64_t offset = i * working_size(of.wide);
    return term_in_words(load_numbers(at.x + offset, count, of.wide),
                         load_numbers(at.y + offset, count, of.wide), of);
}

/* Adds a run to a tally, each of whose lanes gets some of the terms. Floats take so few operations
   that the additions' latency would show, so they are added in pairs first. */
INLINE void add_run(tally *total, bool is_first, struct operands at, int n, struct terms of)
{
    running_tally t = running(empty_tally());
    int64_t i = 0;
    for (; !of.wide && i + 2 * WIDTH <= n; i += 2 * WIDTH) {
        real pair = term_at(at, i, WIDTH, of).hi + term_at(at, i + WIDTH, WIDTH, of).hi;
        t = running(plus_quickly(current(t), widen(pair), false));
    }
    for (; i + WIDTH <= n; i += WIDTH)
        t = running(plus_quickly(current(t), term_at(at, i, WIDTH, of), of.wide));
    if (i < n) {
        dword term = term_at(at, i, n - (int)i, of);
        term.hi = choose(leading_lanes(n - (int)i), term.hi, K(-0.0));
        t = running(plus_quickly(current(t), term, of.wide));
    }
    tally sum = with_bound(current(t), n, of);
    *total = is_first ? sum : merged(*total, sum, of.wide);
}

/* Lane k of the result is the sum of all of the lanes of tallies[k]. */
INLINE tally fold_lanes(tally sum, const tally tallies[WIDTH])
{
    running_tally t = running(sum);
    for (size_t k = 0; k < WIDTH; k += BLOCK_LANES) {
        real hi[BLOCK_LANES], lo[BLOCK_LANES], error[BLOCK_LANES];
        if (WIDTH == 1)
            return merged(sum, tallies[0], true);
        load_transposed((const char *)&tallies->hi + k * sizeof(scalar), sizeof(tally), hi);
        load_transposed((const char *)&tallies->lo + k * sizeof(scalar), sizeof(tally), lo);
        load_transposed((const char *)&tallies->error + k * sizeof(scalar), sizeof(tally), error);
        UNROLL
        for (int i = 0; i < BLOCK_LANES; i++)
            t = running(merged(current(t), (tally){hi[i], lo[i], error[i]}, true));
    }
    return current(t);
}

/* Blocks keep the quick way's errors small, and keep a complex line in cache between its passes. */
OUT_OF_LINE void estimate_along(const struct task *t, struct estimates *e)
{
    const struct terms of = terms_of(t);
    const int block = BUFFER_BYTES / working_size(of.wide), parts = sums_in_line(t);
    const int operation = t->r.operation, passes = passes_of(operation, t->r.type);
    struct factors factors[2][2];
    for (int k = 0; k < parts * passes; k++)
        factors[k % parts][k / parts] = factors_of(t, k % parts, k / parts);

    buffer buffers[2];
    tally tallies[2][WIDTH];
    for (int first = 0; first < t->r.lines; first += WIDTH) {
        int lines = (int)least(WIDTH, t->r.lines - first);
        for (int k = 0; k < lines; k++) {
            for (int64_t i = 0; i < t->r.n; i += block) {
                int n = (int)least(block, t->r.n - i);
                for (int part = 0; part < parts; part++) {
                    for (int number = 0; number < passes; number++) {
                        struct operands at = fetch_runs(factors[part][number], operation, first + k,
                                                        i, n, of.wide, buffers);
                        WITH_TERMS(of, add_run, &tallies[part][k], !i && !number, at, n);
                    }
                }
            }
        }
        for (int part = 0; part < parts; part++) {
            for (int k = lines; k < WIDTH; k++)
                tallies[part][k] = empty_tally();
            int place = place_of_part(part) + first;
            store_tally(e, place, fold_lanes(load_tally(e, place), tallies[part]));
        }
    }
}

struct tiles {
    struct tile x, y;
    int height;
};

INLINE tally add_columns(tally sum, struct tiles at, int lines, bool careful, struct terms of)
{
    running_tally t = running(careful ? sum : empty_tally());
    for (int i = 0; i < at.height; i++, at.x.at += at.x.stride, at.y.at += at.y.stride) {
        real x = load_numbers(at.x.at, lines, of.wide), y = load_numbers(at.y.at, lines, of.wide);
        t = running(careful ? plus_carefully(current(t), x, y, of)
                            : plus_quickly(current(t), term_in_words(x, y, of), of.wide));
    }
    return careful ? current(t) : merged(sum, with_bound(current(t), at.height, of), of.wide);
}

INLINE void add_tile(struct estimates *e, int place, struct tiles at, int lines, bool careful,
                     struct terms of)
{
    for (int k = 0; k < lines; k += WIDTH) {
        tally sum = load_tally(e, place + k);
        int count = (int)least(WIDTH, lines - k);
        sum = careful          ? add_columns(sum, at, count, true, of)
              : count == WIDTH ? add_columns(sum, at, WIDTH, false, of)
                               : add_columns(sum, at, count, false, of);
        store_tally(e, place + k, sum);
        at.x.at += WIDTH * working_size(of.wide);
        at.y.at += WIDTH * working_size(of.wide);
    }
}

OUT_OF_LINE void add_pass_across(const struct task *t, struct factors f, struct estimates *e,
                                 int place, int height)
{
    const struct terms of = terms_of(t);
    const int fitting = BUFFER_BYTES / working_size(of.wide) / height / WIDTH * WIDTH;
    buffer buffers[2];
    for (int first = 0; first < t->r.lines; first += fitting) {
        int lines = (int)least(fitting, t->r.lines - first);
        struct tiles at = {fetch_tile(moved(f.x, first, 0), lines, height, of.wide, buffers),
                           .height = height};
        at.y = reads_y(t->r.operation)
                   ? fetch_tile(moved(f.y, first, 0), lines, height, of.wide, buffers + 1)
                   : at.x;
        WITH_TERMS(of, add_tile, e, place + first, at, lines, t->r.n < SHORT_LINE);
    }
}

static void estimate_across(const struct task *t, struct estimates *e)
{
    for (int64_t i = 0; i < t->r.n; i += TILE_HEIGHT) {
        struct task rows = some_elements(t, i, TILE_HEIGHT);
        for (int part = 0; part < sums_in_line(t); part++)
            for (int number = 0; number < passes_of(t->r.operation, t->r.type); number++)
                add_pass_across(t, factors_of(&rows, part, number), e, place_of_part(part),
                                (int)rows.r.n);
    }
}

static void estimate(const struct task *t, struct estimates *e)
{
    if (t->r.n < SHORT_LINE || lines_are_adjacent(&t->r))
        estimate_across(t, e);
    else
        estimate_along(t, e);
}

/* The loops over a panel's estimates go in whole vectors. */
#define FOR_ESTIMATES(t, part, first)                  \
    for (int part = 0; part < sums_in_line(t); part++) \
        for (int first = 0; first < (t)->r.lines; first += WIDTH)

static void clear_estimates(const struct task *t, struct estimates *e)
{
    FOR_ESTIMATES (t, part, first)
        store_tally(e, place_of_part(part) + first, empty_tally());
}

static void merge_estimates(const struct task *t, struct estimates *e,
                            const struct estimates *other)
{
    FOR_ESTIMATES (t, part, first) {
        int place = place_of_part(part) + first;
        store_tally(e, place, merged(load_tally(e, place), load_tally(other, place), true));
    }
}
