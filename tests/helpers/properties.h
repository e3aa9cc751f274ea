/* What the tests of properties share. */
#pragma once

#include "helpers/support.h"

#define INF ((double)INFINITY)
#define NOT_A_NUMBER ((double)NAN)

#define FOR_HARD_POINTS(p, f)                                        \
    for (struct random random = {3}; random.state; random.state = 0) \
        for (int left = 20000; left > 0; left--)                     \
            for (struct point p = hard_point(f, &random), *once = &p; once; once = NULL)

#define FOR_TWO_TYPES(f, name, single, wide)                        \
    for (const struct function *f = find_function(name, single); f; \
         (f) = (f)->in->bits == 32 ? find_function(name, wide) : NULL)
#define FOR_PRECISIONS(f, name) FOR_TWO_TYPES(f, name, "f32", "f64")
#define FOR_COMPLEX(f, name) FOR_TWO_TYPES(f, name, "cf32", "cf64")

static inline struct point point_of(const struct function *f, const double *values)
{
    struct point p = {{0}};
    for (int i = 0; i < coordinates(f); i++)
        p.at[i] = nearest(coordinate_type(f, i), values[i]);
    return p;
}

static inline uint64_t negated(const struct type *t, uint64_t bits)
{
    return isnan(value_of(t, bits)) ? bits : bits ^ sign_bit(t);
}
