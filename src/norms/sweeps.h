/* The sweeps of the norms on the CPU: what each makes of the entries of a tile. */
#pragma once

#include "norms/formulas.h"
#include "norms/tiles.h"
#include "operations/lane_kernels.h"

/* One run of a tile along its last axis. The loops have no branches: an input that is known to
   repeat is held in registers, and any other that repeats is spread over a vector in memory, where
   its mask keeps every index. */
struct run {
    unsigned is_held; /* a constant, with a bit for each input */
    carried held[INPUTS];
    const scalar *input[INPUTS];
    lb_i64 mask[INPUTS];
    scalar *result[MOST_SUMS];
};

/* The `count` entries of a run from i on. */
struct entries {
    const struct run *run;
    lb_i64 i;
    int count;
};

INLINE real take(struct entries e, enum input k)
{
    if (e.run->is_held >> k & 1)
        return carried_value(e.run->held[k]);
    return load_some(e.run->input[k] + (k > IN_DY ? e.i & e.run->mask[k] : e.i), e.count);
}

INLINE void give(struct entries e, real x) { store_some(e.run->result[0] + e.i, e.count, x); }

/* Terms go to a room with a vector to spare, where whole stores are allowed, and are quicker. */
INLINE void give_term(struct entries e, int k, real x)
{
    store_real((char *)(e.run->result[k] + e.i), x);
}

enum step { NUMBERS, SQUARES, DEVIATIONS, RESULTS, GRADIENT_TERMS, GRADIENTS };

INLINE void take_step(enum step step, struct entries e)
{
    const real x = take(e, IN_X);
    if (step == GRADIENT_TERMS || step == GRADIENTS) {
        const real scale = take(e, SCALE), z = standardised(x, take(e, MEAN), scale);
        const real h = take(e, IN_DY) * take(e, WEIGHT);
        if (step == GRADIENTS) {
            give(e, gradient_entry(h, z, take(e, MEAN_OF_H), take(e, MEAN_OF_HZ), scale));
        } else {
            give_term(e, 0, h * z);
            give_term(e, 1, h);
        }
        return;
    }
    const real value = x * take(e, UNIT);
    if (step == RESULTS)
        give(e, norm_entry(standardised(value, take(e, MEAN), take(e, SCALE)), take(e, WEIGHT),
                           take(e, BIAS)));
    else if (step == DEVIATIONS)
        give_term(e, 0, value - take(e, MEAN));
    else
        give_term(e, 0, step == SQUARES ? value * value : value);
}

/* No result is an input, so a run's last vector may overlap the one before it. */
INLINE void take_run(enum step step, const struct run *r, lb_i64 n)
{
    const int width = (int)LANES;
    if (width > 1 && n < width) {
        take_step(step, (struct entries){r, 0, (int)n});
        return;
    }
    for (lb_i64 i = 0; i + width <= n; i += width)
        take_step(step, (struct entries){r, i, width});
    if (n % width)
        take_step(step, (struct entries){r, n - width, width});
}

INLINE scalar *start_of_run(const struct grid *x, lb_i64 i, lb_i64 j)
{
    return (scalar *)x->at + i * x->step[0] + j * x->step[1];
}

INLINE void take_runs(const struct tile *t, enum step step, unsigned inputs, int results,
                      unsigned is_held)
{
    _Alignas(64) scalar spread[INPUTS][LANES];
    for (lb_i64 i = 0; i < t->length[0]; i++) {
        for (lb_i64 j = 0; j < t->length[1]; j++) {
            struct run r;
            r.is_held = is_held;
            UNROLL
            for (int k = 0; k < INPUTS; k++) {
                if (!(inputs >> k & 1))
                    continue;
                r.input[k] = start_of_run(&t->input[k], i, j);
                r.mask[k] = -t->input[k].step[2];
                if (is_held >> k & 1) {
                    r.held[k] = carry(splat(*r.input[k]));
                } else if (k > IN_DY && !r.mask[k]) {
                    store_real((char *)spread[k], splat(*r.input[k]));
                    r.input[k] = spread[k];
                }
            }
            UNROLL
            for (int k = 0; k < results; k++)
                r.result[k] = start_of_run(&t->result[k], i, j);
            take_run(step, &r, t->length[2]);
        }
    }
}

/* The statistics repeat wherever the vectors run along the rows. */
INLINE void take_tile(const struct tile *t, enum step step, unsigned inputs, int results)
{
    const unsigned statistics = inputs >> MEAN << MEAN;
    bool all_repeat = LANES > 1;
    UNROLL
    for (int k = MEAN; k < INPUTS; k++)
        all_repeat &= !(inputs >> k & 1 && t->input[k].step[2]);
    if (all_repeat)
        take_runs(t, step, inputs, results, statistics);
    else
        take_runs(t, step, inputs, results, 0);
}

#define SWEEP(name, step, inputs, results)                                                    \
    static void name##_of_tile(const struct tile *t) { take_tile(t, step, inputs, results); } \
    static const struct sweep name = {name##_of_tile, inputs, results}

enum {
    IN_UNITS = 1 << IN_X | 1 << UNIT,
    STANDARDISED = 1 << IN_X | 1 << MEAN | 1 << SCALE,
    FOR_GRADIENTS = STANDARDISED | 1 << IN_DY | 1 << WEIGHT
};

_Static_assert(sizeof(real) <= SPARE_BYTES, "a room must have a vector to spare");

static const struct sweep plain_numbers = {NULL, 1 << IN_X, 1};
SWEEP(numbers, NUMBERS, IN_UNITS, 1);
SWEEP(squares, SQUARES, IN_UNITS, 1);
SWEEP(deviations, DEVIATIONS, IN_UNITS | 1 << MEAN, 1);
SWEEP(results, RESULTS, IN_UNITS | STANDARDISED | 1 << WEIGHT | 1 << BIAS, 1);
SWEEP(gradient_terms, GRADIENT_TERMS, FOR_GRADIENTS, 2);
SWEEP(gradients, GRADIENTS, FOR_GRADIENTS | 1 << MEAN_OF_H | 1 << MEAN_OF_HZ, 1);
