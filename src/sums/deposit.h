/* A sum's second step on the CPU: adds terms to an exact sum. Each run goes the quickest way that
   suits it: in levels, in bins, or one term at a time. */
#pragma once

#include "sums/bins.h"
#include "sums/levels.h"
#include "sums/specials.h"

enum { FEW_TERMS = 8 }; /* these are quickest one at a time */

/* A total of floats is a multiple of the least product of two, but its own last place may lie below
   the limbs. */
static void add_totals(exact_sum *s, const double totals[], int count)
{
    for (int k = 0; k < count; k++) {
        exact_term t = exact_term_at((const char *)totals, k, true);
        if (t.lower && t.exponent < s->lowest) {
            t.lower >>= s->lowest - t.exponent;
            t.exponent = s->lowest;
        }
        if (!is_zero_term(t))
            exact_add(s, t);
    }
}

static void deposit_specials(exact_sum *s, struct operands at, int n, struct terms of)
{
    add_totals(s, &(double){sum_of_lanes(specials_of_run(at, n, of))}, 1);
}

static void deposit_run(exact_sum *s, struct bins *b, struct operands at, int n, struct terms of)
{
    /* Only single terms keep the signs of zeros, so they go that way until one is not -0. */
    for (; n && !s->seen; n--, at.x += working_size(of.wide), at.y += working_size(of.wide))
        deposit_singly(s, at, 0, 1, of);
    double totals[2 * MOST_LEVELS];
    if (n < FEW_TERMS) {
        deposit_singly(s, at, 0, n, of);
    } else if (s->seen & SEEN_NOT_FINITE) { /* after which finite terms do not matter */
        deposit_specials(s, at, n, of);
    } else {
        /* Levels that keep failing are tried less and less often. */
        int count = b->runs & (b->runs - 1) ? -1 : WITH_TERMS(of, condense, totals, at, n);
        b->runs = count < 0 ? b->runs + 1 : 0;
        if (count < 0)
            deposit_singly(s, at, WITH_TERMS(of, add_in_vectors, s, b, at, n), n, of);
        else
            add_totals(s, totals, count);
    }
}

OUT_OF_LINE void deposit_part(const struct task *t, int line, int part, exact_sum *s,
                              struct buffers *b)
{
    const struct terms of = {is_wide(t->r.type), adds_products(t->r.operation)};
    const int block = BUFFER_BYTES / working_size(of.wide);
    struct bins bins;
    bins.terms = bins.runs = 0;
    for (int number = 0; number < passes_of(t->r.operation, t->r.type); number++) {
        struct factors f = factors_of(t, part, number);
        for (int64_t i = 0; i < t->r.n && !stands_for_nan(s->seen); i += block) {
            int n = (int)least(block, t->r.n - i);
            deposit_run(s, &bins, fetch_runs(f, t->r.operation, line, i, n, of.wide, b), n, of);
        }
    }
    if (bins.terms)
        empty_bins(&bins, s);
}

OUT_OF_LINE void deposit_gathered_part(const struct task *t, int line, int part, exact_sum *s)
{
    struct buffers b;
    deposit_part(t, line, part, s, &b);
}

/* The lines and parts take turns, since they may share cache lines. */
static void deposit(const struct task *t, struct line_list group, exact_sum sums[])
{
    const int parts = sums_in_line(t), turn = lines_are_adjacent(&t->r) ? 1 << 10 : 1 << 14;
    const bool is_in_place =
        t->r.type == working_type(is_wide(t->r.type)) && t->r.x.element == 1 && t->r.y.element == 1;
    for (int64_t i = 0; i < t->r.n; i += turn) {
        struct task some = some_elements(t, i, turn);
        for (int k = 0; k < group.count * parts; k++) {
            if (is_in_place)
                deposit_part(&some, group.lines[k], 0, &sums[k], NULL);
            else
                deposit_gathered_part(&some, group.lines[k / parts], k % parts, &sums[k]);
        }
    }
}
