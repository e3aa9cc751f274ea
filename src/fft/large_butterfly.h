/* The butterfly of a prime that is too large for the registers, on the CPU.

   With a generator g, term a has j = g^a and result b has q = g^b. Its root w^(j q) then depends on
   a + b alone, as in Rader's method, so the roots are a short table and not a matrix. */
#pragma once

#include "lanes/packs.h"

#include "fft/butterflies.h"
#include "fft/circle.h"
#include "fft/factors.h"
#include "fft/plan.h"

/* Entry t is for g^t. The tables go on as far as a last block may reach. */
struct large_radix {
    int *powers;
    entry *roots;
    /* Two registers for each t: the cosines and the sines for t, t + run, t + 2 run and so on. */
    pack *spaced;
};

struct large_room {
    pack *at; /* the butterfly's numbers, and then its own room */
    int used; /* how many of a pack's numbers matter */
};

enum { PARTS = 2 * PACK };

INLINE int run_of(int radix) { return (radix / 2 + PARTS - 1) / PARTS; }
INLINE int packs_for_butterfly(int radix) { return 3 * radix + 2 * TERMS_IN_BLOCK; }

/* Returns whether there was room. */
static bool plan_large_radix(struct large_radix *t, lb_fft_plan *plan, const struct circle *c,
                             int radix)
{
    const int g = generator_of(radix), run = run_of(radix);
    const int spaced = radix / 2 + TERMS_IN_BLOCK + run, count = spaced + PARTS * run;
    t->powers = lb_fft_table(plan, count, sizeof *t->powers);
    t->roots = lb_fft_table(plan, count, sizeof *t->roots);
    t->spaced = lb_fft_table(plan, 2 * spaced, sizeof *t->spaced);
    if (!t->powers || !t->roots || !t->spaced)
        return false;
    for (int i = 0, power = 1; i < count; i++, power = power * g % radix) {
        t->powers[i] = power;
        t->roots[i] = root_on(c, c->n / radix * power);
    }
    scalar *parts = (scalar *)t->spaced;
    for (int i = 0; i < spaced; i++, parts += 2 * PARTS)
        for (int part = 0; part < PARTS; part++) {
            parts[part] = t->roots[i + part * run].re;
            parts[PARTS + part] = t->roots[i + part * run].im;
        }
    return true;
}

/* The sum and the difference of x[j] and x[radix - j]. Zeros complete the last block. */
struct term {
    pack sum, difference;
};

/* Returns result 0. */
INLINE pack make_terms(int radix, const int *powers, const pack *x, struct term *terms)
{
    pack total = pack_of(0, 0), block = x[0];
    for (int first = 0; first < radix / 2; first += TERMS_IN_BLOCK, block = pack_of(0, 0)) {
        UNROLL
        for (int a = first; a < first + TERMS_IN_BLOCK; a++) {
            struct term t = {pack_of(0, 0), pack_of(0, 0)};
            if (a < radix / 2)
                t = (struct term){x[powers[a]], x[radix - powers[a]]};
            butterfly_of_two(&t.sum, &t.difference);
            terms[a] = t;
            block = pack_add(block, t.sum);
        }
        total = pack_add(total, block);
    }
    return total;
}

/* For every number of the packs together. */
INLINE void all_results(int radix, struct large_radix t, const struct term *terms, odd_sums *totals,
                        pack *x)
{
    pack start = x[0];
    for (int first = 0; first < radix / 2; first += TERMS_IN_BLOCK, start = pack_of(0, 0)) {
        struct term held[TERMS_IN_BLOCK];
        UNROLL
        for (int a = 0; a < TERMS_IN_BLOCK; a++)
            held[a] = terms[first + a];
        for (lb_i64 b = 0; b < radix / 2; b++) {
            odd_sums block = odd_sums_from(start);
            UNROLL
            for (int a = 0; a < TERMS_IN_BLOCK; a++)
                block = with_term(block, held[a].sum, held[a].difference,
                                  multiplier_at(t.roots + first + b + a));
            totals[b] = first ? with_block(totals[b], block) : block;
        }
    }
    for (int b = 0; b < radix / 2; b++) {
        x[t.powers[b]] = odd_result(totals[b]);
        x[radix - t.powers[b]] = mirrored_odd_result(totals[b]);
    }
}

/* The rest is for one number of the packs. A register then holds the real parts of PARTS results,
   or their imaginary parts, so the terms and the roots exchange places in the products. */

/* Where a term's parts are, counted in scalars from its sum's real part. */
enum { SUM_RE, SUM_IM, DIFFERENCE_RE = PARTS, DIFFERENCE_IM, TERM = 2 * PARTS };

INLINE bool are_zeros(const scalar *parts, int count)
{
    for (int a = 0; a < count; a++)
        if (parts[a * TERM] != 0)
            return false;
    return true;
}

/* The totals of `count` pairs of parts, which is 1 or 2. The first pair is SUM_RE and `difference`,
   and the second is the imaginary parts. */
INLINE void add_parts(int radix, const pack *spaced, const scalar *terms, entry start, int count,
                      int difference, odd_sums *totals)
{
    const int run = run_of(radix);
    for (int first = 0; first < radix / 2; first += TERMS_IN_BLOCK, start = (entry){0, 0}) {
        multiplier held[2][TERMS_IN_BLOCK];
        UNROLL
        for (int a = 0; a < TERMS_IN_BLOCK; a++) {
            const scalar *term = terms + (first + a) * TERM;
            held[0][a] = (multiplier){weight_of(term[SUM_RE]), weight_of(term[difference])};
            held[1][a] = (multiplier){weight_of(term[SUM_IM]), weight_of(term[DIFFERENCE_IM])};
        }
        odd_sums *total = totals;
        for (const pack *w = spaced + 2 * first, *end = w + 2 * run; w < end; w += 2, total += 2) {
            odd_sums blocks[] = {odd_sums_from(pack_of(start.re, start.re)),
                                 odd_sums_from(pack_of(start.im, start.im))};
            UNROLL
            for (int a = 0; a < TERMS_IN_BLOCK; a++) {
                const pack cosines = load_once((const entry *)(w + 2 * a));
                const pack sines = load_once((const entry *)(w + 2 * a + 1));
                UNROLL
                for (int i = 0; i < count; i++)
                    blocks[i] = with_term(blocks[i], cosines, sines, held[i][a]);
            }
            UNROLL
            for (int i = 0; i < count; i++)
                total[i] = first ? with_block(total[i], blocks[i]) : blocks[i];
        }
    }
}

/* In a transform from or to real numbers, half of the parts are zeros, which add nothing. */
INLINE void results_of_one(int radix, struct large_radix t, const scalar *terms, odd_sums *totals,
                           entry *y)
{
    const int half = radix / 2, run = run_of(radix);
    const bool sums_are_real = y->im == 0 && are_zeros(terms + SUM_IM, half);
    const bool takes_real = sums_are_real && are_zeros(terms + DIFFERENCE_IM, half);
    const bool gives_real = sums_are_real && !takes_real && are_zeros(terms + DIFFERENCE_RE, half);
    if (takes_real || gives_real)
        add_parts(radix, t.spaced, terms, *y, 1, gives_real ? DIFFERENCE_IM : DIFFERENCE_RE,
                  totals);
    else
        add_parts(radix, t.spaced, terms, *y, 2, DIFFERENCE_RE, totals);
    for (int first = 0; first < run; first++) {
        const pack zero = pack_of(0, 0);
        odd_sums re = totals[2 * first], im = {zero, gives_real ? re.sines : zero};
        if (gives_real)
            re.sines = zero;
        else if (!takes_real)
            im = totals[2 * first + 1];
        const pack results[] = {pack_sub(re.cosines, im.sines), pack_add(im.cosines, re.sines),
                                pack_add(re.cosines, im.sines), pack_sub(im.cosines, re.sines)};
        scalar parts[4][PARTS];
        memcpy(parts, results, sizeof parts);
        for (int b = first, i = 0; b < half; b += run, i++) {
            y[t.powers[b] * PACK] = (entry){parts[0][i], parts[1][i]};
            y[(radix - t.powers[b]) * PACK] = (entry){parts[2][i], parts[3][i]};
        }
    }
}

OUT_OF_LINE void large_butterfly(int radix, const struct large_radix *t, struct large_room room)
{
    const int half = radix / 2;
    pack *x = room.at;
    struct term *terms = (struct term *)(x + radix);
    odd_sums *totals = (odd_sums *)(terms + half + TERMS_IN_BLOCK);
    const pack total = make_terms(radix, t->powers, x, terms);
    if (PACK > 1 && room.used * (half + 6 * PACK) < half * PACK)
        for (int lane = 0; lane < room.used; lane++)
            results_of_one(radix, *t, (const scalar *)terms + 2 * lane, totals, (entry *)x + lane);
    else
        all_results(radix, *t, terms, totals, x);
    x[0] = total;
}
