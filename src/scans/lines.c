/* Recurrences on the CPU, with a line in each lane. The lines go through buffers, a tile at a time.
   This file is compiled once for each precision and build. */
#include LB_LANES

#include "operations/lane_kernels.h"
#include "runtime/counts.h"
#include "scans/formulas.h"

enum { WIDTH = LANES, HEIGHT = 16 };

/* Two numbers for each of some steps of some lines: complex parts, or an exponent's words. */
typedef scalar tile[HEIGHT][2][WIDTH];

struct place {
    lb_i64 line, step;
    int lines, steps, parts;
};

INLINE lb_i64 index_at(const struct strided *x, struct place at, int line, int step)
{
    return x->first + (at.line + line) * x->stride + (at.step + step) * x->step[0];
}

INLINE void load_tile(tile to, const struct strided *x, struct place at)
{
    for (int k = 0; k < at.lines; k++)
        for (int i = 0; i < at.steps; i++)
            for (int part = 0; part < at.parts; part++)
                to[i][part][k] = ((const scalar *)x->data)[index_at(x, at, k, i) * at.parts + part];
}

INLINE void store_tile(const struct strided *x, tile from, struct place at)
{
    for (int k = 0; k < at.lines; k++)
        for (int i = 0; i < at.steps; i++)
            for (int part = 0; part < at.parts; part++)
                ((scalar *)x->data)[index_at(x, at, k, i) * at.parts + part] = from[i][part][k];
}

static void store_exponents(const struct strided *x, tile from, struct place at)
{
    for (int k = 0; k < at.lines; k++)
        for (int i = 0; i < at.steps; i++)
            ((lb_i64 *)x->data)[index_at(x, at, k, i)] =
                (lb_i64)from[i][0][k] + (lb_i64)from[i][1][k];
}

INLINE cplx pair_in(tile x, int i)
{
    return make_cplx(load_real((const char *)x[i][0]), load_real((const char *)x[i][1]));
}

INLINE void run_lines(const struct recurrence *r, struct place at)
{
    const bool is_complex = at.parts == 2, is_apart = r->exponent.type, has_b = r->b.type;
    tile a = {0}, b = {0}, results, exponents;
    unbounded y = unbounded_one();
    for (; at.step < r->n; at.step += HEIGHT) {
        at.steps = (int)least(HEIGHT, r->n - at.step);
        load_tile(a, &r->a, at);
        if (has_b)
            load_tile(b, &r->b, at);
        for (int i = 0; i < at.steps; i++) {
            y = next_in_recurrence(y, pair_in(a, i), pair_in(b, i), has_b, is_complex);
            for (int part = 0; part < at.parts; part++)
                store_real((char *)results[i][part],
                           recurrence_result(part ? y.im.hi : y.re.hi, y.exponent.hi, is_apart));
            store_real((char *)exponents[i][0], y.exponent.hi);
            store_real((char *)exponents[i][1], y.exponent.lo);
        }
        store_tile(&r->y, results, at);
        if (is_apart)
            store_exponents(&r->exponent, exponents, at);
    }
}

LANE_KERNEL(lb_recurrence_kernel)(const struct problem *p)
{
    const struct recurrence *r = &p->recurrence;
    for (lb_i64 line = 0; line < r->count; line += WIDTH) {
        const int lines = (int)least(WIDTH, r->count - line);
        if (r->a.type == OWN_TYPE)
            run_lines(r, (struct place){line, .lines = lines, .parts = 1});
        else
            run_lines(r, (struct place){line, .lines = lines, .parts = 2});
    }
    return LB_SUCCESS;
}
