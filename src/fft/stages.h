/* The loops of one stage of butterflies on the CPU.

   A stage of radix r joins r transforms of length L, which lie one after another, into one of
   length L r, in their place. Butterfly k takes entry k of each, times the twiddles w^(j k), where
   w is the root of order L r. Its packs either run `across` transforms, which share their twiddles,
   or `along` one, with a twiddle for each number. */
#pragma once

#include "lanes/packs.h"

#include "fft/butterflies.h"
#include "fft/large_butterfly.h"
#include "runtime/counts.h"

/* A matrix in the caller's memory, whose rows are dense. It has at least PACK columns. If they do
   not fill their last pack, that pack overlaps the one before it, so no loop needs a mask. */
struct view {
    entry *at;
    lb_i64 step, columns;
};

INLINE lb_i64 packs_for(lb_i64 count) { return (lb_i64)(((lb_u64_)count + PACK - 1) / PACK); }
INLINE lb_i64 column_of(lb_i64 v, lb_i64 columns) { return least(v * PACK, columns - PACK); }

struct stage;

/* `room` is for a large butterfly. */
struct loops {
    /* The first stage, from x to a strip of rows. Butterfly b goes to block places[b]. */
    void (*first)(const struct stage *s, const struct view *x, const pack *scales,
                  const int32_t *places, pack *strip, struct large_room room);
    /* So many blocks of such a strip, whose rows have `width` packs. */
    void (*across)(const struct stage *s, pack *at, lb_i64 blocks, lb_i64 width,
                   struct large_room room);
    void (*along)(const struct stage *s, pack *at, lb_i64 blocks, struct large_room room);
    /* The last stage, to the finished results, which have a row for each of the block's. */
    void (*last)(const struct stage *s, const pack *at, const struct view *y, const pack *scales,
                 struct large_room room);
};

struct stage {
    const struct loops *loops;
    int radix;
    lb_i64 rows;   /* of each transform that it joins */
    lb_i64 blocks; /* how many longer ones it makes */
    lb_i64 span;   /* along: the packs in those rows. Across: the rows again */
    /* Across, radix - 1 for each k. Along, as many packs for each pack of a transform. */
    const entry *twiddles;
    union {
        entry roots[SMALL_RADIX / 2 + 1]; /* w^k, for the root of order `radix` */
        struct large_radix large;
    };
};

/* Where a butterfly's numbers come from and go to, and what happens on the way. */
struct legs {
    const entry *from;
    lb_i64 from_step;
    entry *to;
    lb_i64 to_step;
    const entry *twiddles;
    pack scales;
};

enum way { FIRST, ACROSS, ALONG, LAST };

INLINE pack load_leg(enum way way, struct legs l, int j)
{
    const pack x = load_once(l.from + j * l.from_step);
    if (way == FIRST)
        return scaled_parts(x, l.scales);
    if (j == 0)
        return x;
    return pack_times(x, way == ACROSS ? multiplier_at(l.twiddles + j - 1)
                                       : load_multiplier(l.twiddles + (j - 1) * PACK));
}

INLINE void mend_nans(entry *y, lb_i64 step, int count)
{
    _Pragma("GCC unroll 1") for (int q = 0; q < count; q++)
        store_pack(y + q * step, pack_canonical(load_pack(y + q * step)));
}

/* The results are stored before their NaNs are mended, which is seldom needed. */
INLINE void store_legs(int radix, enum way way, struct legs l, pack y[])
{
    UNROLL
    for (int q = 0; q < radix; q++) {
        y[q] = way == LAST ? scaled_parts(y[q], l.scales) : y[q];
        store_pack(l.to + q * l.to_step, y[q]);
    }
    if (way == LAST && has_nan(y, radix))
        mend_nans(l.to, l.to_step, radix);
}

/* In these, the radix is a constant, or LARGE. */
enum { LARGE = 0 };

struct constants {
    multiplier w[SMALL_RADIX / 2 + 1];
};

INLINE struct constants constants_of(int radix, const struct stage *s)
{
    const int half = radix / 2;
    struct constants c;
    UNROLL
    for (int k = 0; k <= half; k++)
        c.w[k] = multiplier_at(s->roots + k);
    return c;
}

INLINE void load_butterfly(int radix, enum way way, struct legs l, const struct constants *c,
                           pack x[])
{
    UNROLL
    for (int j = 0; j < radix; j++)
        x[j] = load_leg(way, l, j);
    small_butterfly(radix, x, c->w);
}

INLINE void run_butterfly(int radix, enum way way, const struct stage *s, struct legs l,
                          const struct constants *c, struct large_room room)
{
    if (radix == LARGE) {
        for (int j = 0; j < s->radix; j++)
            room.at[j] = load_leg(way, l, j);
        large_butterfly(s->radix, &s->large, room);
        for (int q = 0; q < s->radix; q++)
            store_pack(l.to + q * l.to_step,
                       way == LAST ? finished(room.at[q], l.scales) : room.at[q]);
        return;
    }
    pack x[SMALL_RADIX];
    load_butterfly(radix, way, l, c, x);
    store_legs(radix, way, l, x);
}

INLINE void first_loop(int radix, const struct stage *s, struct view x, pack scales,
                       const int32_t *places, pack *strip, struct large_room room)
{
    const struct constants c = constants_of(radix, s);
    const lb_i64 r = radix ? radix : s->radix, width = packs_for(x.columns), blocks = s->blocks;
    for (lb_i64 b = 0; b < blocks; b++) {
        pack *to = strip + places[b] * r * width;
        for (lb_i64 v = 0; v < width; v++) {
            const struct legs l = {x.at + b * x.step + column_of(v, x.columns),
                                   blocks * x.step,
                                   (entry *)(to + v),
                                   width * PACK,
                                   NULL,
                                   scales};
            run_butterfly(radix, FIRST, s, l, &c, room);
        }
    }
}

INLINE void across_loop(int radix, const struct stage *s, pack *at, lb_i64 blocks, lb_i64 width,
                        struct large_room room)
{
    const struct constants c = constants_of(radix, s);
    const lb_i64 r = radix ? radix : s->radix, rows = s->rows, step = rows * width * PACK;
    for (entry *x = (entry *)at; blocks--; x += (r - 1) * step)
        for (const entry *w = s->twiddles, *last = w + rows * (r - 1); w < last; w += r - 1)
            for (const entry *end = x + width * PACK; x < end; x += PACK)
                run_butterfly(radix, ACROSS, s, (struct legs){x, step, x, step, .twiddles = w}, &c,
                              room);
}

INLINE void along_loop(int radix, const struct stage *s, pack *at, lb_i64 blocks,
                       struct large_room room)
{
    const struct constants c = constants_of(radix, s);
    const lb_i64 r = radix ? radix : s->radix, step = s->span * PACK;
    for (entry *x = (entry *)at; blocks--; x += (r - 1) * step)
        for (const entry *w = s->twiddles, *end = x + step; x < end; x += PACK, w += (r - 1) * PACK)
            run_butterfly(radix, ALONG, s, (struct legs){x, step, x, step, .twiddles = w}, &c,
                          room);
}

INLINE void last_loop(int radix, const struct stage *s, const pack *at, struct view y, pack scales,
                      struct large_room room)
{
    const struct constants c = constants_of(radix, s);
    const lb_i64 r = radix ? radix : s->radix, width = packs_for(y.columns);
    struct legs l = {(const entry *)at, s->span * PACK, y.at, y.step, s->twiddles, scales};
    for (entry *row = y.at; row < y.at + y.step; row += y.columns) {
        for (lb_i64 v = 0; v < width; v++, l.from += PACK, l.twiddles += (r - 1) * PACK) {
            l.to = row + column_of(v, y.columns);
            run_butterfly(radix, LAST, s, l, &c, room);
        }
    }
}

#define DEFINE_LOOPS(r)                                                                           \
    static void first_##r(const struct stage *s, const struct view *x, const pack *scales,        \
                          const int32_t *places, pack *strip, struct large_room room)             \
    {                                                                                             \
        first_loop(r, s, *x, *scales, places, strip, room);                                       \
    }                                                                                             \
    static void across_##r(const struct stage *s, pack *at, lb_i64 blocks, lb_i64 width,          \
                           struct large_room room)                                                \
    {                                                                                             \
        across_loop(r, s, at, blocks, width, room);                                               \
    }                                                                                             \
    static void along_##r(const struct stage *s, pack *at, lb_i64 blocks, struct large_room room) \
    {                                                                                             \
        along_loop(r, s, at, blocks, room);                                                       \
    }                                                                                             \
    static void last_##r(const struct stage *s, const pack *at, const struct view *y,             \
                         const pack *scales, struct large_room room)                              \
    {                                                                                             \
        last_loop(r, s, at, *y, *scales, room);                                                   \
    }
#define LIST_LOOPS(r) [r] = {first_##r, across_##r, along_##r, last_##r},
#define FOR_EACH_RADIX(X) X(LARGE) X(2) X(3) X(4) X(5) X(7) X(8) X(9) X(11) X(13)

FOR_EACH_RADIX(DEFINE_LOOPS)
static const struct loops loops_by_radix[] = {FOR_EACH_RADIX(LIST_LOOPS)};

/* A first stage of radix 8 on all of x, which is 8 rows. Column m becomes row places[m]. */
static void first_and_transpose(const struct stage *s, const struct view *x, const pack *scales,
                                const int32_t *places, pack *rows)
{
    enum { WIDTH = 8 / PACK };
    const struct constants c = constants_of(8, s);
    const struct view from = *x;
    struct legs l = {.from_step = from.step, .scales = *scales};
    for (lb_i64 v = 0; v < packs_for(from.columns); v++) {
        const lb_i64 m = column_of(v, from.columns);
        pack y[SMALL_RADIX];
        l.from = from.at + m;
        load_butterfly(8, FIRST, l, &c, y);
        UNROLL
        for (int u = 0; u < WIDTH; u++)
            transpose(y + u * PACK);
        UNROLL
        for (int i = 0; i < PACK; i++) {
            pack *row = rows + places[m + i] * (lb_i64)WIDTH;
            UNROLL
            for (int u = 0; u < WIDTH; u++)
                row[u] = y[u * PACK + i];
        }
    }
}
