/* The butterfly of a prime that is too large for the registers, on the CPU. It is a product by a
   matrix of roots, which has w^(j q) in row j - 1 and column q, for j and q up to radix / 2. Zeros
   complete its last block of rows, and the last pack of each row. */
#pragma once

#include "lanes/packs.h"

#include "fft/butterflies.h"
#include "runtime/counts.h"

struct large_room {
    pack *at; /* the butterfly's numbers, and then its own room */
    int used; /* how many of a pack's numbers matter */
};

INLINE int rows_of_roots(int radix)
{
    return (int)rounded_up(radix / 2, TERMS_IN_BLOCK) * TERMS_IN_BLOCK;
}

INLINE int columns_of_roots(int radix) { return (int)rounded_up(radix / 2 + 1, PACK) * PACK; }
INLINE int packs_for_butterfly(int radix) { return 3 * radix + 2 * TERMS_IN_BLOCK; }

/* The sum and the difference of x[j] and x[radix - j]. */
struct term {
    pack sum, difference;
};

/* Gives `count` totals: one for each q, or with `lane` >= 0, one for each pack of that number's. */
INLINE void add_terms(int radix, const entry *roots, const pack *start, const struct term *terms,
                      int lane, odd_sums *totals, int count)
{
    const int columns = columns_of_roots(radix);
    for (int first = 0; first < radix / 2; first += TERMS_IN_BLOCK) {
        struct term t[TERMS_IN_BLOCK];
        UNROLL
        for (int j = 0; j < TERMS_IN_BLOCK; j++) {
            const struct term *from = &terms[first + j];
            t[j] = lane < 0 ? *from
                            : (struct term){spread((const entry *)&from->sum + lane),
                                            spread((const entry *)&from->difference + lane)};
        }
        const pack from = first      ? pack_of(0, 0)
                          : lane < 0 ? *start
                                     : spread((const entry *)start + lane);
        const entry *w = roots + first * columns;
        for (int q = 0; q < count; q++, w += lane < 0 ? 1 : PACK) {
            odd_sums block = odd_sums_from(from);
            UNROLL
            for (int j = 0; j < TERMS_IN_BLOCK; j++)
                block = with_term(block, t[j].sum, t[j].difference,
                                  lane < 0 ? multiplier_at(w + j * columns)
                                           : multiplier_in(load_pack(w + j * columns)));
            totals[q] = first ? with_block(totals[q], block) : block;
        }
    }
}

/* For one number of each pack, with packs that run across its results. */
INLINE void one_large_butterfly(int radix, const entry *roots, pack *x, const struct term *terms,
                                int lane, odd_sums *totals)
{
    const int count = columns_of_roots(radix) / PACK;
    entry *y = (entry *)x + lane;
    add_terms(radix, roots, x, terms, lane, totals, count);
    y[0] = *(const entry *)&totals[0].cosines;
    for (int v = 0; v < count; v++) {
        entry results[PACK], mirrored[PACK];
        store_pack(results, odd_result(totals[v]));
        store_pack(mirrored, mirrored_odd_result(totals[v]));
        for (int i = !v, q = v * PACK + i; i < PACK && 2 * q < radix; i++, q++) {
            y[q * PACK] = results[i];
            y[(radix - q) * PACK] = mirrored[i];
        }
    }
}

OUT_OF_LINE void large_butterfly(int radix, const entry *roots, struct large_room room)
{
    const int half = radix / 2, rows = rows_of_roots(radix);
    pack *x = room.at;
    struct term *terms = (struct term *)(x + radix);
    odd_sums *totals = (odd_sums *)(terms + rows);
    for (int j = 1; j <= rows; j++) {
        struct term t = {pack_of(0, 0), pack_of(0, 0)};
        if (j <= half)
            t = (struct term){x[j], x[radix - j]};
        butterfly_of_two(&t.sum, &t.difference);
        terms[j - 1] = t;
    }
    if (2 * room.used <= PACK && half >= 4 * PACK / (PACK / room.used)) {
        for (int lane = 0; lane < room.used; lane++)
            one_large_butterfly(radix, roots, x, terms, lane, totals);
        return;
    }
    add_terms(radix, roots, x, terms, -1, totals, half + 1);
    x[0] = totals[0].cosines;
    for (int q = 1; q <= half; q++) {
        x[q] = odd_result(totals[q]);
        x[radix - q] = mirrored_odd_result(totals[q]);
    }
}
