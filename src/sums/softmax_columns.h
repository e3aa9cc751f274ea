/* The softmax family with a line in each lane, for columns and for very short rows.

   The lines go through the buffer a tile at a time. If there is more than one tile, softmax
   computes its exponentials twice. */
#pragma once

#include "sums/softmax_rows.h"

struct columns {
    const struct task *t;
    struct panel *p;        /* for its buffers */
    int width, most_height; /* the first is the number of lines, rounded up to whole vectors */
    scalar largest[MOST_ROWS], sums[MOST_ROWS];
    scalar awaited[MOST_ROWS]; /* the entry that stands for the -1, and NaN once it has come */
};

enum column_pass { FIND_LARGEST, TAKE_EXPS, SOFTMAX_FROM_EXPS, SOFTMAX_AFRESH, LOG_SOFTMAX };

INLINE void pass_down(struct columns *c, struct tile x, int height, int k, enum column_pass job)
{
    const int count = (int)least(WIDTH, c->t->r.lines - k);
    real largest = load_at(c->largest + k), awaited = load_at(c->awaited + k);
    const real m = softmax_shift(largest), sum = load_at(c->sums + k);
    const char *from = x.at + (size_t)k * sizeof(scalar);
    scalar *e = c->p->exps + k;
    for (int i = 0; i < height; i++, from += x.stride, e += c->width) {
        real entry = count == WIDTH ? load_real(from) : load_first(from, count);
        if (job == FIND_LARGEST) {
            largest = larger_or_nan(largest, entry);
        } else if (job == TAKE_EXPS) {
            mask comes = eq(entry, awaited);
            awaited = choose(comes, QUIET_NAN, awaited);
            store_real((char *)e, shifted_exp(entry, m) - choose(comes, K(1.0), K(0.0)));
        } else if (job == LOG_SOFTMAX) {
            store_real((char *)e, log_softmax_entry(entry, m, sum));
        } else {
            real power = job == SOFTMAX_AFRESH ? shifted_exp(entry, m) : load_at(e);
            store_real((char *)e, softmax_entry(power, sum));
        }
    }
    store_real((char *)(c->largest + k), largest);
    store_real((char *)(c->awaited + k), awaited);
}

/* Goes over the tile that starts at element `first`, and returns its height. What it computes is
   left in the buffer. */
INLINE int pass_over_tile(struct columns *c, int64_t first, enum column_pass job)
{
    const struct task *t = c->t;
    const int lines = (int)t->r.lines, height = (int)least(c->most_height, t->r.n - first);
    struct tile x = {(const char *)c->p->exps, 0};
    if (job != SOFTMAX_FROM_EXPS)
        x = fetch_tile(moved(numbers_of(t->x, t->r.x, t->r.type, 0), 0, first), lines, height, !F32,
                       &c->p->entries);
    for (int k = 0; k < lines; k += WIDTH)
        pass_down(c, x, height, k, job);
    return height;
}

static struct task tile_task(struct columns *c, int64_t n)
{
    lb_reduction r = {LB_SUM,        working_type(!F32), 0, c->t->r.lines, n,
                      {1, c->width}, .out = {1, 0}};
    return task_of(&r, c->p->exps, NULL, c->sums);
}

OUT_OF_LINE int estimate_columns(struct columns *c, const struct sum_kernels *kernels,
                                 int undecided[])
{
    struct task all = tile_task(c, c->t->r.n);
    struct estimates e;
    kernels->clear(&all, &e);
    for (int64_t first = 0; first < c->t->r.n; first += c->most_height) {
        struct task tile = tile_task(c, pass_over_tile(c, first, TAKE_EXPS));
        kernels->estimate(&tile, &e);
    }
    return kernels->decide(&all, &e, undecided);
}

static void sum_as_row(struct columns *c, int k, const struct sum_kernels *kernels)
{
    struct task line = some_lines(c->t, k, 1);
    c->p->t = &line;
    c->p->largest[0] = c->largest[k];
    c->p->first_largest[0] = 0;
    sum_exps(c->p, kernels);
    c->sums[k] = c->p->sums[0];
    c->p->t = NULL;
}

static void store_columns(struct columns *c, bool has_exps)
{
    const struct task *t = c->t;
    const int64_t size = element_size(t->r.type);
    for (int64_t first = 0; first < t->r.n; first += c->most_height) {
        int height = t->r.operation == LB_LOG_SOFTMAX ? pass_over_tile(c, first, LOG_SOFTMAX)
                     : has_exps                       ? pass_over_tile(c, first, SOFTMAX_FROM_EXPS)
                                                      : pass_over_tile(c, first, SOFTMAX_AFRESH);
        for (int i = 0; i < height; i++)
            scatter(t->out + (first + i) * t->r.out.element * size, t->r.out.line * size,
                    c->p->exps + (ptrdiff_t)i * c->width, (int)t->r.lines, t->r.type);
    }
}

OUT_OF_LINE void do_columns(const struct task *t, struct panel *p,
                            const struct sum_kernels *kernels)
{
    struct columns c = {t, p, .width = (int)rounded_up(t->r.lines, WIDTH) * WIDTH};
    c.most_height = BLOCK / c.width;
    for (int k = 0; k < MOST_ROWS; k++)
        c.largest[k] = -(scalar)__builtin_inff();
    for (int64_t first = 0; first < t->r.n; first += c.most_height)
        pass_over_tile(&c, first, FIND_LARGEST);
    for (int k = 0; k < MOST_ROWS; k++)
        c.awaited[k] = t->r.operation == LB_SOFTMAX ? (scalar)__builtin_nanf("") : c.largest[k];

    int undecided[MOST_ROWS], count = estimate_columns(&c, kernels, undecided);
    for (int k = 0; k < count; k++)
        sum_as_row(&c, undecided[k], kernels);
    conclude_sums(t, c.sums, c.largest);
    if (keeps_length(t->r.operation))
        store_columns(&c, !count && t->r.n <= c.most_height);
}
