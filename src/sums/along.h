/* A sum's first step along each line, with its elements in the lanes. */
#pragma once

#include "sums/specials.h"

/* Two steps of the quick way that round the last word once. The products of doubles already put a
   sum of two things there. */
INLINE bool goes_in_pairs(struct terms of) { return !of.wide || !of.products; }

INLINE tally plus_pair(tally t, struct operands at, int64_t i, struct terms of)
{
    real first = term_at(at, i, WIDTH, of).hi, second = term_at(at, i + WIDTH, WIDTH, of).hi;
    if (!of.wide && of.products && WIDTH > 1) {
        real pair = fma(load_f32(at.x + (i + WIDTH) * 4), load_f32(at.y + (i + WIDTH) * 4), first);
        return plus_quickly(t, widen(pair), false);
    }
    if (!of.wide)
        return plus_quickly(t, widen(add_aside(first, second)), false);
    dword hi = shared_two_sum(t.hi, first);
    return plus_quickly((tally){hi.hi, t.lo, t.error}, make_dword(second, hi.lo), true);
}

INLINE void add_vector(running_tally *t, struct operands at, int64_t i, int count, struct terms of)
{
    dword term = term_at(at, i, count, of);
    if (count < WIDTH)
        term.hi = choose(leading_lanes(count), term.hi, K(-0.0));
    *t = running(plus_quickly(current(*t), term, of.wide));
}

INLINE tally tally_of_run(const running_tally *t, struct operands at, int n, struct terms of)
{
    const tally sum = with_bound(current(*t), n, of);
    return needs_taming(sum, of) ? tamed(sum, specials_of_run(at, n, of)) : sum;
}

INLINE void end_run(tally *total, bool is_first, const running_tally *t, struct operands at, int n,
                    struct terms of)
{
    const tally sum = tally_of_run(t, at, n, of);
    *total = is_first ? sum : merged(*total, sum, of.wide);
}

/* Adds a run to a tally, each of whose lanes gets some of the terms. Its steps are functions, since
   without optimisation every temporary of one function is on the stack at once. */
INLINE void add_run(tally *total, bool is_first, struct operands at, int n, struct terms of)
{
    running_tally t = running(empty_tally());
    int64_t i = 0;
    for (int size = working_size(of.wide); goes_in_pairs(of) && i + 2 * WIDTH <= n;
         i += 2 * WIDTH) {
        prefetch_past(at, i * size + BUFFER_BYTES, 2 * WIDTH * size, of);
        t = running(plus_pair(current(t), at, i, of));
    }
    for (; i + WIDTH <= n; i += WIDTH) {
        prefetch_ahead(at, i, of);
        add_vector(&t, at, i, WIDTH, of);
    }
    if (i < n)
        add_vector(&t, at, i, n - (int)i, of);
    end_run(total, is_first, &t, at, n, of);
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
INLINE void add_line(tally sums[][WIDTH], int k, const struct task *t, int line, struct terms of)
{
    const int block = BUFFER_BYTES / working_size(of.wide), operation = t->r.operation;
    struct buffers buffers;
    for (int64_t i = 0; i < t->r.n; i += block) {
        int n = (int)least(block, t->r.n - i);
        for (int part = 0; part < sums_in_line(t); part++) {
            for (int number = 0; number < passes_of(operation, t->r.type); number++) {
                struct operands at = fetch_runs(factors_of(t, part, number), operation, line, i, n,
                                                of.wide, &buffers);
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
           t->r.y.element == 1 && (parts_of(t->r.type) == 1 || WIDTH > 1);
}

INLINE tally only_where(mask m, tally t)
{
    return (tally){choose(m, t.hi, K(-0.0)), choose(m, t.lo, K(0.0)), choose(m, t.error, K(0.0))};
}

INLINE tally tally_of_numbers(struct operands at, int64_t n, bool squares, struct terms of)
{
    const int64_t size = working_size(of.wide), block = BUFFER_BYTES / size;
    tally sum = empty_tally();
    for (int64_t i = 0; i < n; i += block) {
        struct operands run = {at.x + i * size, (squares ? at.x : at.y) + i * size};
        add_run(&sum, !i, run, (int)least(block, n - i), of);
    }
    return sum;
}

OUT_OF_LINE void add_numbers(tally *sum, struct operands at, int64_t n, struct terms of)
{
    if (of.products && at.x == at.y && !of.wide)
        *sum = tally_of_numbers(at, n, true, (struct terms){false, true});
    else
        *sum = WITH_TERMS(of, tally_of_numbers, at, n, false);
}

/* The sign of a zero does not survive this, so it leaves an error that sends a zero on to the
   second step. */
INLINE tally negated(tally t) { return (tally){-t.hi, -t.lo, t.error + UNDERFLOW_LOSS}; }

/* With one factor moved on by a number, the even lanes hold the products of unlike parts. */
OUT_OF_LINE void add_complex_products(tally *re, tally *im, struct operands at, int64_t n,
                                      bool conjugates, struct terms of)
{
    const int64_t size = working_size(of.wide), block = 2 * BUFFER_BYTES / size;
    const mask odd = odd_lanes(), even = invert(odd);
    *re = *im = empty_tally();
    for (int64_t i = 0; i < n; i += block, at.x += block * size, at.y += block * size) {
        tally like, x_real, y_real;
        add_numbers(&like, at, least(block, n - i), of);
        add_numbers(&x_real, (struct operands){at.x, at.y + size}, least(block, n - i) - 1, of);
        add_numbers(&y_real, (struct operands){at.x + size, at.y}, least(block, n - i) - 1, of);
        tally imaginaries = only_where(odd, like);
        *re = merged(*re, only_where(even, like), true);
        *re = merged(*re, conjugates ? imaginaries : negated(imaginaries), true);
        *im = merged(*im, only_where(even, x_real), true);
        *im = merged(*im, only_where(even, conjugates ? negated(y_real) : y_real), true);
    }
}

INLINE void add_contiguous_line(tally sums[][WIDTH], int k, const struct task *t, int line,
                                struct terms of)
{
    const int64_t parts = parts_of(t->r.type), size = parts * working_size(of.wide);
    const struct operands at = {t->x + line * t->r.x.line * size, t->y + line * t->r.y.line * size};
    if (parts == 2 && reads_y(t->r.operation)) {
        add_complex_products(&sums[0][k], &sums[1][k], at, 2 * t->r.n, t->r.operation == LB_DOTC,
                             of);
        return;
    }
    add_numbers(&sums[0][k], at, parts * t->r.n, of);
    if (parts == 2 && !of.products) {
        sums[1][k] = only_where(odd_lanes(), sums[0][k]);
        sums[0][k] = only_where(invert(odd_lanes()), sums[0][k]);
    }
}

OUT_OF_LINE void add_gathered_line(tally sums[][WIDTH], int k, const struct task *t, int line)
{
    WITH_TERMS(terms_of(t), add_line, sums, k, t, line);
}

/* Out of line, so that its spills are not on the stack beside a line's buffers. */
OUT_OF_LINE void fold_lines(struct estimates *e, int place, tally sums[WIDTH], int lines,
                            bool has_low)
{
    for (int k = lines; k < WIDTH; k++)
        sums[k] = empty_tally();
    store_tally(e, place,
                has_low ? fold_lanes(load_tally(e, place), sums, true)
                        : fold_lanes(load_tally(e, place), sums, false));
}

OUT_OF_LINE void estimate_along(const struct task *t, struct estimates *e)
{
    const struct terms of = terms_of(t);
    const bool contiguous = is_contiguous(t, of);
    const bool has_low =
        of.wide || parts_of(t->r.type) == 2 || t->r.n > BUFFER_BYTES / working_size(false);
    tally sums[sums_in_line(t)][WIDTH];
    for (int first = 0; first < t->r.lines; first += WIDTH) {
        int lines = (int)least(WIDTH, t->r.lines - first);
        for (int k = 0; k < lines; k++) {
            if (contiguous)
                add_contiguous_line(sums, k, t, first + k, of);
            else
                add_gathered_line(sums, k, t, first + k);
        }
        for (int part = 0; part < sums_in_line(t); part++)
            fold_lines(e, place_of_part(part) + first, sums[part], lines, has_low);
    }
}
