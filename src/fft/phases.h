/* A phase is a run of stages that all work across transforms, or all along one. */
#pragma once

#include "fft/circle.h"
#include "fft/factors.h"
#include "fft/plan.h"
#include "fft/stages.h"

/* What the stages of one block may touch, for it to stay in the first cache. */
enum { PACKS_IN_CACHE = 16384 / sizeof(pack) };

/* What a strip takes from each row at least, so that memory comes in runs of a few lines. */
enum { ROW_PACKS = 256 / sizeof(pack) };

struct phase {
    int count;
    lb_i64 length; /* the product of the radices */
    /* Where each of the first stage's inputs goes, so that every stage can work in place: its index
       with the digits reversed. A first stage across does that to its own blocks. */
    const int32_t *places;
    struct stage stages[MOST_STAGES];
};

/* Rows past the last, which a pack may reach, stay where they are. */
static int32_t *reversed_digits(lb_fft_plan *plan, const int radices[], int count, lb_i64 length)
{
    int32_t *places = lb_fft_table(plan, most(length, PACK), sizeof *places);
    if (!places)
        return NULL;
    for (int32_t m = 0; m < PACK; m++)
        places[m] = m;
    for (lb_i64 known = 1; count--; known *= radices[count])
        for (int j = radices[count] - 1; j >= 0; j--)
            for (lb_i64 m = 0; m < known; m++)
                places[j * known + m] = places[m] * radices[count] + j;
    return places;
}

/* A row has `columns` consecutive k, or is one k if that is 0. */
static entry *twiddles_of(lb_fft_plan *plan, const struct circle *c, const struct stage *s,
                          lb_i64 columns)
{
    const int lanes = columns ? PACK : 1;
    const lb_i64 in_row = most(columns, 1), unit = c->n / (s->rows * in_row * s->radix);
    entry *twiddles = lb_fft_table(plan, s->span * lanes * (s->radix - 1) + 1, sizeof *twiddles);
    entry *next = twiddles;
    for (lb_i64 row = 0; twiddles && row < s->rows; row++)
        for (lb_i64 v = 0; v < packs_for(in_row); v++)
            for (int j = 1; j < s->radix; j++)
                for (int i = 0; i < lanes; i++) {
                    const lb_i64 column = least(most(column_of(v, in_row), 0) + i, in_row - 1);
                    *next++ = root_on(c, (row * in_row + column) * j * unit);
                }
    return twiddles;
}

/* With no columns, the phase works across. Returns whether there was room. */
static bool plan_phase(struct phase *p, lb_fft_plan *plan, const struct circle *c,
                       const int radices[], int count, lb_i64 columns)
{
    p->count = count;
    p->length = 1;
    for (int i = 0; i < count; i++)
        p->length *= radices[i];
    lb_i64 rows = 1;
    for (int i = 0; i < count; rows *= radices[i++]) {
        struct stage *s = &p->stages[i];
        const int radix = radices[i];
        *s = (struct stage){&loops_by_radix[radix > SMALL_RADIX ? LARGE : radix], radix, rows,
                            p->length / rows / radix, .span = rows * packs_for(most(columns, 1))};
        for (int k = 0; radix <= SMALL_RADIX && k <= radix / 2; k++)
            s->roots[k] = root_on(c, c->n / radix * k);
        s->twiddles = twiddles_of(plan, c, s, columns);
        if (!s->twiddles || (radix > SMALL_RADIX && !plan_large_radix(&s->large, plan, c, radix)))
            return false;
    }
    p->places = columns ? reversed_digits(plan, radices, count, p->length)
                        : reversed_digits(plan, radices + 1, count - 1, p->stages[0].blocks);
    return p->places;
}

/* Runs the stages from `first` to `last` on so many blocks of the last one's. A block that is too
   large for the cache is finished before the next is begun. `width` is 0 for stages along. */
// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than there are stages
static void run_stages(const struct stage *first, const struct stage *last, pack *at, lb_i64 blocks,
                       lb_i64 width, struct large_room room)
{
    const lb_i64 size = last->span * last->radix * most(width, 1);
    if (blocks > 1 && last > first && blocks * size > PACKS_IN_CACHE) {
        const lb_i64 together = most(PACKS_IN_CACHE / size, 1);
        for (lb_i64 b = 0; b < blocks; b += together)
            run_stages(first, last, at + b * size, least(together, blocks - b), width, room);
        return;
    }
    if (last > first)
        run_stages(first, last - 1, at, blocks * last->radix, width, room);
    if (width)
        last->loops->across(last, at, blocks, width, room);
    else
        last->loops->along(last, at, blocks, room);
}

/* The transforms of x's columns, into a strip whose rows have as many packs as x's. */
INLINE void transform_columns(const struct phase *p, struct view x, const pack *scales, pack *strip,
                              struct large_room room)
{
    p->stages[0].loops->first(p->stages, &x, scales, p->places, strip, room);
    if (p->count > 1)
        run_stages(p->stages + 1, p->stages + p->count - 1, strip, 1, packs_for(x.columns), room);
}

/* How many of the columns that are left the next strip takes. Those of an overlapping pack are
   never left to a strip of their own. */
INLINE lb_i64 columns_of_strip(lb_i64 left, lb_i64 width)
{
    return left < (width + 1) * PACK ? left : width * PACK;
}
