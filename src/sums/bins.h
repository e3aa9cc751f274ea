/* The second step's way with terms of any sizes.

   A double's size is cut in vectors into a low digit and a rest under 2^52, as in Neal's small
   superaccumulator. One addition puts both in a bin, of which each limb has one for each sign.
   Terms of one size would wait for each other there, so successive ones go to different copies. */
#pragma once

#include "sums/runs.h"

enum {
    BIN_COPIES = 2,
    BINS = 65,
    LOWEST_BIN = -1088, /* the first bin has the weight 2^LOWEST_BIN */
    BIN_TERMS = 2048,   /* so many rests fit in 63 bits */
    CUT_TERMS = 128
};

typedef int64_t digit_and_rest __attribute__((vector_size(16)));

struct bins {
    digit_and_rest bin[BINS][2][BIN_COPIES];
    int terms; /* while there are none, the bins hold anything */
    int runs;  /* how many have come here since one went elsewhere */
};

struct cut_terms {
    _Alignas(64) digit_and_rest pieces[CUT_TERMS];
    int64_t offset[CUT_TERMS];
};

/* A subnormal has the same ulp as the least normal numbers, but no hidden bit. */
INLINE void cut(struct cut_terms *c, int i, real x)
{
    word size = bits(abs(x)), field = bits(max(abs(x), POW2(EMIN))) >> FRACTION;
    word significand = size - ((field - 1) << FRACTION);
    word position = field - (unsigned_scalar)(EMAX + FRACTION + LOWEST_BIN), shift = position & 31;
    word offset = ((position - shift) << 1) + (bits(x) >> 63 << 5);
    _Static_assert(sizeof(digit_and_rest[BIN_COPIES]) == 1 << 5, "the offsets are wrong");
    store_real((char *)(c->offset + i), part_order(from_bits(offset)));
    store_parts((char *)(c->pieces + i), from_bits(significand << shift & DIGIT_MASK),
                from_bits(significand >> (32 - shift)));
}

INLINE void add_to_bins(struct bins *b, const struct cut_terms *c, int count)
{
    if (!b->terms)
        memset(b->bin, 0, sizeof b->bin);
    for (int i = 0; i < count; i += 4) {
        UNROLL
        for (int k = 0; k < 4; k++)
            ((digit_and_rest *)((char *)b->bin + c->offset[i + k]))[k % BIN_COPIES] +=
                c->pieces[i + k];
    }
    b->terms += count;
}

/* The pieces that have no limb are those that the sum's terms cannot reach. */
static void empty_bins(struct bins *b, exact_sum *s)
{
    int first = (LOWEST_BIN - s->lowest) / 32, end = (int)least(BINS, s->limbs - 1 - first);
    for (int k = first < 0 ? -first - 1 : 0; k < end; k++) {
        digit_and_rest total = {0};
        for (int copy = 0; copy < BIN_COPIES; copy++)
            total += b->bin[k][0][copy] - b->bin[k][1][copy];
        if (first + k >= 0)
            s->limb[first + k] += total[0] & DIGIT_MASK;
        s->limb[first + k + 1] += (total[0] >> 32) + (total[1] & DIGIT_MASK);
        s->limb[first + k + 2] += total[1] >> 32;
    }
    b->terms = 0;
}

INLINE void add_singly(exact_sum *s, struct operands at, int first, int end, struct terms of)
{
    for (int i = first; i < end; i++) {
        exact_term x = exact_term_at(at.x, i, of.wide);
        exact_add(s, of.products ? product_term(x, exact_term_at(at.y, i, of.wide)) : x);
    }
}

OUT_OF_LINE void deposit_singly(exact_sum *s, struct operands at, int first, int end,
                                struct terms of)
{
    WITH_TERMS(of, add_singly, s, at, first, end);
}

/* A vector in which some term is not finite, or not exact in two words, is added one at a time.
   Returns how many of the n terms it has added. */
INLINE int add_in_vectors(exact_sum *s, struct bins *b, struct operands at, int n, struct terms of)
{
    const int words = of.wide && of.products ? 2 : 1, unit = LANES < 4 ? 4 : LANES;
    const int end = n / unit * unit, size = working_size(of.wide);
    struct cut_terms c;
    for (int first = 0; first < end; first += CUT_TERMS / words) {
        int count = (int)least(CUT_TERMS / words, end - first);
        for (int i = first; i < first + count; i += WIDTH) {
            real x = load_numbers(at.x + (ptrdiff_t)i * size, WIDTH, of.wide);
            real y = load_numbers(at.y + (ptrdiff_t)i * size, WIDTH, of.wide);
            dword term = term_in_words(x, y, of);
            prefetch_ahead(at, i, of);
            mask rare = beyond(term.hi, K(0x1.fffffffffffffp1023));
            if (any(words == 2 ? either(rare, may_underflow(x, y, term.hi)) : rare)) {
                deposit_singly(s, at, i, i + WIDTH, of);
                term = widen(K(0.0));
            }
            cut(&c, i - first, term.hi);
            if (words == 2)
                cut(&c, i - first + count, term.lo);
        }
        add_to_bins(b, &c, words * count);
        if (b->terms > BIN_TERMS - CUT_TERMS)
            empty_bins(b, s);
    }
    return end;
}
