/* The layer and RMS norms, which the host and the device kernels share. Each mean and each dot
   product is rounded once, and so is every other operation.

       layer:  d = x - mean(x)    s = rsqrt(fma(dot(d, d), 1 / n, epsilon))
       RMS:    d = x              s = rsqrt(mean(x x) + epsilon)
       y = fma(d s, weight, bias)

   With no weight that is 1, and with no bias it is -0, which adds nothing.

   If s shows that a row's squares have overflowed or underflowed, the row is taken again, in other
   units: x is multiplied by a power of two, and epsilon by its square. The mean that is reported is
   that of x itself, and the scale is s times the power. */
#pragma once

#include "real/rsqrt.h"

#define NO_WEIGHT K(1.0)
#define NO_BIAS K(-0.0)

/* s, from the dot product and 1 / n, or from the mean square and 1. */
INLINE real scale_from(real squares, real share, real epsilon)
{
    mask rare;
    const real x = fma(squares, share, epsilon), s = real_rsqrt(x, &rare);
    return any(rare) ? choose(rare, real_rsqrt_rare(x), s) : s;
}

/* Either power brings the largest square and their sum well into the range. A row that has a large
   mean and no spread is left as it is. The RMS norm gives a mean of 0. */
INLINE real unit_for(real scale, real mean)
{
    const mask underflows = both(gt(scale, POW2(-EMIN / 2)), lt(abs(mean), K(1.0)));
    return choose(is_zero(scale), POW2(PICK(-80, -560)),
                  choose(underflows, POW2(PICK(100, 600)), K(1.0)));
}

INLINE real epsilon_in(real unit, real epsilon) { return unit * epsilon * unit; }

INLINE real norm_entry(real deviation, real scale, real weight, real bias)
{
    return canonical(fma(deviation * scale, weight, bias));
}
