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

/* For one number of the packs. A register holds the real parts of PARTS results, or their imaginary
   parts, so the terms and the roots exchange places in the products. */
INLINE void results_of_one(int radix, struct large_radix t, const struct term *terms,
                           odd_sums *totals, pack *x, int lane)
{
    const int run = run_of(radix);
    entry *y = (entry *)x + lane, start = *y;
    for (int first = 0; first < radix / 2; first += TERMS_IN_BLOCK, start = (entry){0, 0}) {
        multiplier re[TERMS_IN_BLOCK], im[TERMS_IN_BLOCK];
        UNROLL
        for (int a = 0; a < TERMS_IN_BLOCK; a++) {
            const entry *sum = (const entry *)(terms + first + a) + lane, *difference = sum + PACK;
            re[a] = (multiplier){weight_of(sum->re), weight_of(difference->re)};
            im[a] = (multiplier){weight_of(sum->im), weight_of(difference->im)};
        }
        odd_sums *total = totals;
        for (const pack *w = t.spaced + 2 * first, *end = w + 2 * run; w < end;
             w += 2, total += 2) {
            odd_sums real_parts = odd_sums_from(pack_of(start.re, start.re));
            odd_sums imaginary_parts = odd_sums_from(pack_of(start.im, start.im));
            UNROLL
            for (int a = 0; a < TERMS_IN_BLOCK; a++) {
                const pack cosines = load_once((const entry *)(w + 2 * a));
                const pack sines = load_once((const entry *)(w + 2 * a + 1));
                real_parts = with_term(real_parts, cosines, sines, re[a]);
                imaginary_parts = with_term(imaginary_parts, cosines, sines, im[a]);
            }
            total[0] = first ? with_block(total[0], real_parts) : real_parts;
            total[1] = first ? with_block(total[1], imaginary_parts) : imaginary_parts;
        }
    }
    for (int first = 0; first < run; first++) {
        const odd_sums re = totals[2 * first], im = totals[2 * first + 1];
        const pack results[] = {pack_sub(re.cosines, im.sines), pack_add(im.cosines, re.sines),
                                pack_add(re.cosines, im.sines), pack_sub(im.cosines, re.sines)};
        scalar parts[4][PARTS];
        memcpy(parts, results, sizeof parts);
        for (int b = first, i = 0; b < radix / 2; b += run, i++) {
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
            results_of_one(radix, *t, terms, totals, x, lane);
    else
        all_results(radix, *t, terms, totals, x);
    x[0] = total;
}
