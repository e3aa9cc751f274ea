/* Recurrences on the CPU, with a line in each lane. The lines go through buffers, a tile at a time.
   This file is compiled once for each precision and build. */
#include LB_LANES

#include <string.h>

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

/* Whether each step of the lines is a whole vector in memory. */
INLINE bool are_side_by_side(const struct strided *x, struct place at)
{
    return x->stride == 1 && at.lines == WIDTH && at.parts == 1;
}

/* Whether the tile is whole, and each line's steps are neighbours in memory. */
INLINE bool are_rows(const struct strided *x, struct place at)
{
    return x->step[0] == 1 && at.lines == WIDTH && at.steps == HEIGHT && at.parts == 1;
}

static void load_rows(tile to, const scalar *from, lb_i64 stride)
{
    for (int i = 0; i < HEIGHT; i += BLOCK_LANES) {
        real steps[BLOCK_LANES];
        load_transposed((const char *)(from + i), stride * (lb_i64)sizeof *from, steps);
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            store_real((char *)to[i + k][0], steps[k]);
    }
}

static void store_rows(scalar *to, lb_i64 stride, tile from)
{
    for (int i = 0; i < HEIGHT; i += BLOCK_LANES) {
        real steps[BLOCK_LANES];
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            steps[k] = load_real((const char *)from[i + k][0]);
        store_transposed((char *)(to + i), stride * (lb_i64)sizeof *to, steps);
    }
}

INLINE void load_tile(tile to, const struct strided *x, struct place at)
{
    if (are_rows(x, at)) {
        load_rows(to, (const scalar *)x->data + index_at(x, at, 0, 0), x->stride);
        return;
    }
    for (int i = 0; are_side_by_side(x, at) && i < at.steps; i++)
        memcpy(to[i][0], (const scalar *)x->data + index_at(x, at, 0, i), sizeof to[i][0]);
    for (int k = 0; !are_side_by_side(x, at) && k < at.lines; k++)
        for (int i = 0; i < at.steps; i++)
            for (int part = 0; part < at.parts; part++)
                to[i][part][k] = ((const scalar *)x->data)[index_at(x, at, k, i) * at.parts + part];
}

INLINE void store_tile(const struct strided *x, tile from, struct place at)
{
    if (are_rows(x, at)) {
        store_rows((scalar *)x->data + index_at(x, at, 0, 0), x->stride, from);
        return;
    }
    for (int i = 0; are_side_by_side(x, at) && i < at.steps; i++)
        memcpy((scalar *)x->data + index_at(x, at, 0, i), from[i][0], sizeof from[i][0]);
    for (int k = 0; !are_side_by_side(x, at) && k < at.lines; k++)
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

/* A real product is the same without the scaling, if it stays within these limits: a low word that
   underflows there is too small ever to reach the high one. Returns whether the tile's did. */
#define SAFE_EXPONENT PICK(40, 400)

INLINE bool multiply_plainly(unbounded *y, tile a, tile results, struct place at)
{
    const real exponent = y->exponent.hi;
    dword product = y->re;
    mask strays = is_nan(exponent);
    for (int i = 0; i < at.steps; i++) {
        product = normalised(dw_times(product, load_real((const char *)a[i][0])));
        strays = either(strays, outside(abs(product.hi), -SAFE_EXPONENT, SAFE_EXPONENT));
        store_real((char *)results[i][0], recurrence_result(product.hi, exponent, false));
    }
    if (any(strays))
        return false;
    y->re = product;
    *y = settled(*y, false);
    return true;
}

INLINE void take_steps(unbounded *y, tile a, tile b, tile results, tile exponents, struct place at,
                       const struct recurrence *r)
{
    for (int i = 0; i < at.steps; i++) {
        *y = next_in_recurrence(*y, pair_in(a, i), pair_in(b, i), r->b.type, at.parts == 2);
        for (int part = 0; part < at.parts; part++)
            store_real(
                (char *)results[i][part],
                recurrence_result(part ? y->im.hi : y->re.hi, y->exponent.hi, r->exponent.type));
        store_real((char *)exponents[i][0], y->exponent.hi);
        store_real((char *)exponents[i][1], y->exponent.lo);
    }
}

INLINE void run_lines(const struct recurrence *r, struct place at)
{
    const bool is_apart = r->exponent.type, is_plain = at.parts == 1 && !r->b.type && !is_apart;
    tile a = {0}, b = {0}, results, exponents;
    for (int i = 0; i < HEIGHT; i++)
        store_real((char *)a[i][0], K(1.0)); /* for the lanes that have no line */
    unbounded y = unbounded_one();
    for (; at.step < r->n; at.step += HEIGHT) {
        at.steps = (int)least(HEIGHT, r->n - at.step);
        load_tile(a, &r->a, at);
        if (r->b.type)
            load_tile(b, &r->b, at);
        if (!is_plain || !multiply_plainly(&y, a, results, at))
            take_steps(&y, a, b, results, exponents, at, r);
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
