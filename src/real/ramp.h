/* The activations that are x times a factor between 0 and 1. Far out they round to x or to -0, and
   on the way to -0 the factor is an exponential. */
#pragma once

#include "real/exp_core.h"

/* Above `normal` the result is x, and below -`saturated_at` it is -0. */
INLINE real ramp(real x, real normal, real saturated_at, mask *known)
{
    *known = either(exceeds(x, normal), lt(x, -saturated_at));
    return canonical(max(K(-0.0), x));
}

/* The rare cases, for which the result is -size 2^(k/16) e^r if x is negative. */
INLINE real ramp_tail(real x, dword size, word k, real r)
{
    real tail = scale(times_exp(k & 15, r, size), exp_octave(k));
    return choose(lt(x, K(0.0)), flip_sign(tail, x), canonical(x));
}
