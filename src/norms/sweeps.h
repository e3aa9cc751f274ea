/* The sweeps of the norms on the CPU: what each makes of the entries of a tile. */
#pragma once

#include "norms/formulas.h"
#include "norms/tiles.h"
#include "operations/lane_kernels.h"

/* One run of a tile along its last axis. */
struct run {
    const scalar *input[INPUTS];
    scalar *result[MOST_SUMS];
    bool repeats[INPUTS];
};

/* The `count` entries of a run from i on. */
struct entries {
    const struct run *run;
    lb_i64 i;
    int count;
};

INLINE real take(struct entries e, enum input k)
{
    const scalar *x = e.run->input[k];
    return carried_value(k > IN_DY && e.run->repeats[k] ? carry(splat(*x))
                                                        : carry(load_some(x + e.i, e.count)));
}

INLINE void give(struct entries e, int k, real x)
{
    store_some(e.run->result[k] + e.i, e.count, x);
}

enum step { NUMBERS, SQUARES, DEVIATIONS, RESULTS, GRADIENT_TERMS, GRADIENTS };

INLINE void take_step(enum step step, struct entries e)
{
    const real x = take(e, IN_X);
    if (step == GRADIENT_TERMS || step == GRADIENTS) {
        const real scale = take(e, SCALE), z = standardised(x, take(e, MEAN), scale);
        const real h = take(e, IN_DY) * take(e, WEIGHT);
        if (step == GRADIENTS) {
            give(e, 0, gradient_entry(h, z, take(e, MEAN_OF_H), take(e, MEAN_OF_HZ), scale));
        } else {
            give(e, 0, h * z);
            give(e, 1, h);
        }
        return;
    }
    const real value = x * take(e, UNIT);
    if (step == RESULTS)
        give(e, 0,
             norm_entry(standardised(value, take(e, MEAN), take(e, SCALE)), take(e, WEIGHT),
                        take(e, BIAS)));
    else if (step == DEVIATIONS)
        give(e, 0, value - take(e, MEAN));
    else
        give(e, 0, step == SQUARES ? value * value : value);
}

/* No result is an input, so a run's last vector may overlap the one before it. */
INLINE void take_tile(const struct tile *t, enum step step, unsigned inputs, int results)
{
    const int width = (int)LANES;
    const lb_i64 n = t->length[2];
    for (lb_i64 i = 0; i < t->length[0]; i++) {
        for (lb_i64 j = 0; j < t->length[1]; j++) {
            struct run r;
            UNROLL
            for (int k = 0; k < INPUTS; k++) {
                const struct grid *x = &t->input[k];
                if (inputs >> k & 1) {
                    r.input[k] = (const scalar *)x->at + i * x->step[0] + j * x->step[1];
                    r.repeats[k] = !x->step[2];
                }
            }
            UNROLL
            for (int k = 0; k < results; k++) {
                const struct grid *x = &t->result[k];
                r.result[k] = (scalar *)x->at + i * x->step[0] + j * x->step[1];
            }
            if (width > 1 && n < width)
                take_step(step, (struct entries){&r, 0, (int)n});
            else
                for (lb_i64 at = 0; at < n; at += width)
                    take_step(step, (struct entries){&r, least(at, n - width), width});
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

static const struct sweep plain_numbers = {NULL, 1 << IN_X, 1};
SWEEP(numbers, NUMBERS, IN_UNITS, 1);
SWEEP(squares, SQUARES, IN_UNITS, 1);
SWEEP(deviations, DEVIATIONS, IN_UNITS | 1 << MEAN, 1);
SWEEP(results, RESULTS, IN_UNITS | STANDARDISED | 1 << WEIGHT | 1 << BIAS, 1);
SWEEP(gradient_terms, GRADIENT_TERMS, FOR_GRADIENTS, 2);
SWEEP(gradients, GRADIENTS, FOR_GRADIENTS | 1 << MEAN_OF_H | 1 << MEAN_OF_HZ, 1);
