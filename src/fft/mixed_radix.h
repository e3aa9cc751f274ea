/* One complex transform whose length has small factors, on the CPU.

   The input is a matrix of n1 rows and n2 columns. The first phase transforms its columns, a strip
   at a time. Each column then becomes a row of the workspace, and the second phase joins those
   rows. So packs are full in both, and only the transposition moves numbers between lanes. Where
   the phases meet depends on the build, and changes no bits. */
#pragma once

#include "fft/phases.h"

struct mixed_radix {
    lb_i64 n;
    struct phase columns, rows;
    lb_i64 width; /* of a strip, in packs, or 0 if the first stage transposes */
    /* In packs: the rows, a strip, a large butterfly's room, and all of them with a spare line. */
    lb_i64 work, strip, large, room;
};

INLINE bool fuses(const struct radices *r, int first_count, lb_i64 n2)
{
    return first_count == 1 && r->each[0] == 8 && n2 >= PACK;
}

/* Roughly the time of a split after so many stages, where a small stage takes 8 for each pack. */
static lb_i64 cost_of_split(const struct radices *r, int first_count, lb_i64 n)
{
    enum { SCATTERED = 96 << 10, LONG_ROW = 512 };
    lb_i64 n1 = 1, costs[2] = {0, 0};
    for (int i = 0; i < r->count; i++) {
        n1 *= i < first_count ? r->each[i] : 1;
        costs[i >= first_count] += most(r->each[i], 6) + (i >= first_count);
    }
    const lb_i64 n2 = n / n1, size = (lb_i64)sizeof(entry);
    costs[0] += fuses(r, first_count, n2) ? 0 : n2 < PACK ? 8 : 4;
    costs[0] += n1 > 2 * PACKS_IN_CACHE ? 8 + n1 / 1024 : 0;
    costs[0] += n * size > SCATTERED && n1 * size < LONG_ROW ? 16 : 0;
    costs[1] += n1 < PACK ? 4 : 0;
    return packs_for(n2) * n1 * costs[0] + packs_for(n1) * n2 * costs[1];
}

INLINE lb_i64 room_for_radices(const struct radices *r)
{
    const int largest = r->count ? r->each[r->count - 1] : 0;
    return largest > SMALL_RADIX ? packs_for_butterfly(largest) : 0;
}

/* The circle's order is a multiple of n. Returns whether there was room. */
static bool plan_mixed_radix(struct mixed_radix *t, lb_fft_plan *plan, const struct circle *c,
                             const struct radices *r, lb_i64 n)
{
    *t = (struct mixed_radix){.n = n, .large = room_for_radices(r), .room = 1};
    if (n == 1)
        return true;
    int split = 1;
    for (int i = 2; i < r->count; i++)
        split = cost_of_split(r, i, n) < cost_of_split(r, split, n) ? i : split;
    if (!plan_phase(&t->columns, plan, c, r->each, split, 0))
        return false;
    const lb_i64 n1 = t->columns.length, n2 = n / n1;
    if (!fuses(r, split, n2))
        t->width = least(most(PACKS_IN_CACHE / n1, ROW_PACKS), packs_for(n2));
    t->work = most(n2, PACK) * packs_for(n1);
    t->strip = most(n1, PACK) * least(t->width + !!t->width, packs_for(n2));
    t->room = t->work + t->strip + t->large;
    return plan_phase(&t->rows, plan, c, r->each + split, r->count - split, n1);
}

/* Makes the strip's column m the workspace's row places[m]. */
static void transpose_strip(const pack *strip, lb_i64 n1, lb_i64 columns, const int32_t *places,
                            pack *work)
{
    const lb_i64 width = packs_for(columns), packs = packs_for(n1);
    for (lb_i64 v = 0; v < width; v++) {
        const int32_t *rows = places + column_of(v, columns);
        for (lb_i64 u = 0; u < packs; u++) {
            const pack *from = strip + column_of(u, n1) * width + v;
            pack tile[PACK];
            UNROLL
            for (int i = 0; i < PACK; i++)
                tile[i] = from[i * width];
            transpose(tile);
            UNROLL
            for (int i = 0; i < PACK; i++)
                work[rows[i] * packs + u] = tile[i];
        }
    }
}

/* Rows of fewer than PACK numbers are copied to where each has a whole pack. */
static void first_phase(const struct mixed_radix *t, const entry *x, const pack *scales, pack *work)
{
    const lb_i64 n1 = t->columns.length, n2 = t->rows.length;
    pack *strip = work + t->work;
    const struct large_room room = {strip + t->strip, (int)least(n2, PACK)};
    struct view all = {(entry *)x, n2, n2};
    if (n2 < PACK) {
        for (lb_i64 k = 0; k < n1; k++)
            work[k] = load_few(x + k * n2, (int)n2);
        all = (struct view){(entry *)work, PACK, PACK};
    }
    for (lb_i64 m = 0, count = 0; m < all.columns; m += count) {
        count = columns_of_strip(all.columns - m, t->width);
        transform_columns(&t->columns, (struct view){all.at + m, all.step, count}, scales, strip,
                          room);
        if (n1 < PACK)
            memset(strip + n1 * packs_for(count), 0,
                   (size_t)((PACK - n1) * packs_for(count)) * sizeof(pack));
        transpose_strip(strip, most(n1, PACK), count, t->rows.places + m, work);
    }
}

/* Whether the workspace's rows have no gaps, so that results may stay there. */
INLINE bool is_dense(const struct mixed_radix *t)
{
    return t->rows.count && t->columns.length % PACK == 0;
}

/* For the length 1, or a large prime. */
static void lone_butterfly(const struct mixed_radix *t, const entry *x, entry *y,
                           const pack scales[2], pack *room)
{
    const pack in = scales[0], out = scales[1];
    for (lb_i64 j = 0; j < t->n; j++)
        room[j] = scaled_parts(spread(x + j), in);
    if (t->n > 1)
        large_butterfly((int)t->n, &t->columns.stages->large, (struct large_room){room, 1});
    for (lb_i64 k = 0; k < t->n; k++)
        y[k] = first_entry(finished(spread((const entry *)(room + k)), out));
}

/* y may be x. If it is null, the transform must be dense, and stays unfinished at the start of the
   room. The scales are those of the input and of the results. */
static void mixed_radix_transform(const struct mixed_radix *t, const entry *x, entry *y,
                                  const pack scales[2], pack *work)
{
    if (t->n == 1 || (t->large && !t->rows.count)) {
        lone_butterfly(t, x, y, scales, work);
        return;
    }
    const lb_i64 n1 = t->columns.length, n2 = t->rows.length;
    const struct large_room room = {work + t->work + t->strip, (int)least(n1, PACK)};
    const struct stage *first = t->rows.stages, *last = first + t->rows.count - 1;
    if (t->width)
        first_phase(t, x, scales, work);
    else
        first_and_transpose(t->columns.stages, &(struct view){(entry *)x, n2, n2}, scales,
                            t->rows.places, work);
    if (y && n2 > 1 && n1 >= PACK) {
        const lb_i64 step = last->rows * n1;
        if (last > first)
            run_stages(first, last - 1, work, last->radix, 0, room);
        last->loops->last(last, work, &(struct view){y, step, n1 % PACK ? n1 : step}, scales + 1,
                          room);
        return;
    }
    if (n2 > 1)
        run_stages(first, last, work, 1, 0, room);
    for (lb_i64 m = 0; y && m < n2; m++)
        for (lb_i64 u = 0; u < packs_for(n1); u++)
            store_few(y + m * n1 + most(column_of(u, n1), 0), room.used,
                      finished(*work++, scales[1]));
}
