/* The sweeps of the norms on the CPU: what each makes of the entries of a tile. */
#pragma once

#include "norms/formulas.h"
#include "norms/tiles.h"
#include "operations/lane_kernels.h"

/* One run of a tile along its last axis. A number that repeats is spread over a vector, and its
   mask keeps every index there, so that the loops have no branches. */
struct run {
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

INLINE void take_tile(const struct tile *t, enum step step, unsigned inputs, int results)
{
    _Alignas(64) scalar spread[INPUTS][LANES];
    for (lb_i64 i = 0; i < t->length[0]; i++) {
        for (lb_i64 j = 0; j < t->length[1]; j++) {
            struct run r;
            UNROLL
            for (int k = 0; k < INPUTS; k++) {
                if (!(inputs >> k & 1))
                    continue;
                const struct grid *x = &t->input[k];
                const scalar *start = (const scalar *)x->at + i * x->step[0] + j * x->step[1];
                if (k > IN_DY)
                    store_real((char *)spread[k], splat(*start));
                r.input[k] = k <= IN_DY || x->step[2] ? start : spread[k];
                r.mask[k] = -x->step[2];
            }
            UNROLL
            for (int k = 0; k < results; k++) {
                const struct grid *x = &t->result[k];
                r.result[k] = (scalar *)x->at + i * x->step[0] + j * x->step[1];
            }
            take_run(step, &r, t->length[2]);
        }
    }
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
