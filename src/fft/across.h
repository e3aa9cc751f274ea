/* A batch of transforms on the CPU with a line in each lane, for lines that lie side by side or are
   too short to fill their packs. A real transform here has the whole length, as in real.h. */
#pragma once

#include "fft/mixed_radix.h"
#include "fft/sides.h"

enum { LONGEST_ACROSS = 4096 };

struct across {
    struct phase phase; /* which has no stages if the lines never go this way */
    lb_i64 large;       /* a large butterfly's room */
};

/* Returns whether there was room. */
static bool plan_across(struct across *t, lb_fft_plan *plan, bool halves)
{
    struct radices r;
    t->phase.count = 0;
    if (PACK == 1 || halves || plan->n > LONGEST_ACROSS ||
        !factorise(plan->n, plan->operation != LB_FFT, &r) || !r.count)
        return true;
    t->large = room_for_radices(&r);
    const struct circle c = new_circle(plan->n);
    const bool is_ready = c.points && plan_phase(&t->phase, plan, &c, r.each, r.count, 0);
    free_aligned(c.points);
    return is_ready;
}

/* In packs. A row of the strip should cover a few lines of the cache. */
INLINE lb_i64 width_across(const struct across *t, lb_i64 count)
{
    return least(most(PACKS_IN_CACHE / 4 / t->phase.length, ROW_PACKS), packs_for(count));
}

INLINE lb_i64 room_across(const struct across *t, lb_i64 count)
{
    return 2 * (width_across(t, count) + 1) * t->phase.length + t->large;
}

INLINE struct side side_in(struct view x, lb_i64 rows)
{
    return (struct side){&x.at->re, x.step, 1, rows, 2};
}

INLINE bool is_view(struct side x, lb_i64 n, lb_i64 lines)
{
    return x.parts == 2 && x.stride == 1 && x.length == n && lines >= PACK;
}

/* Entries 0 and n / 2 of a real line's transform have no imaginary part. */
static void make_ends_real(struct view z, lb_i64 n)
{
    for (lb_i64 i = 0; i < z.columns; i++)
        z.at[i].im = z.at[n % 2 ? i : n / 2 * z.step + i].im = 0;
}

/* Makes the whole complex input in `z`. */
static void gather_across(int operation, struct view z, lb_i64 n, struct side x, lb_i64 lines)
{
    if (lines < PACK || operation == LB_RFFT)
        memset(z.at, 0, (size_t)(n * z.step) * sizeof(entry));
    copy_lines(side_in(z, n), x, lines);
    if (operation != LB_IRFFT)
        return;
    make_ends_real(z, n);
    for (lb_i64 k = x.length; k < n; k++)
        for (lb_i64 i = 0; i < z.step; i += PACK)
            store_pack(z.at + k * z.step + i, pack_conj(load_pack(z.at + (n - k) * z.step + i)));
}

static void run_across(const struct across *t, int operation, struct side x, struct side y,
                       lb_i64 count, const pack scales[2], pack *strip)
{
    const lb_i64 n = t->phase.length, widest = width_across(t, count);
    pack *copy = strip + (widest + 1) * n, by = scales[1];
    const struct large_room room = {copy + (widest + 1) * n, PACK};
    for (lb_i64 first = 0, lines = 0; first < count; first += lines) {
        lines = columns_of_strip(count - first, widest);
        const lb_i64 width = packs_for(lines);
        const struct side from = from_line(x, first), to = from_line(y, first);
        const struct view copied = {(entry *)copy, width * PACK, most(lines, PACK)};
        struct view in = {(entry *)from.at, x.step, lines}, out = {(entry *)to.at, y.step, lines};
        if (!is_view(x, n, lines))
            gather_across(operation, in = copied, n, from, lines);
        transform_columns(&t->phase, in, scales, strip, room);
        out = is_view(y, y.length, lines) ? out : copied;
        for (lb_i64 k = 0; k < y.length; k++)
            for (lb_i64 v = 0; v < width; v++)
                store_pack(out.at + k * out.step + column_of(v, out.columns),
                           finished(strip[k * width + v], by));
        if (operation == LB_RFFT)
            make_ends_real(out, n);
        if (out.at == copied.at)
            copy_lines(to, side_in(copied, n), lines);
    }
}
