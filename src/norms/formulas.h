/* The norms and their gradients, which the host and the device kernels share. Each mean, sum and
   dot product is rounded once, and so is every other operation.

       centred:  d = x - mean(x)    s = rsqrt(fma(dot(d, d), 1 / n, epsilon))
       RMS:      d = x              s = rsqrt(mean(x x) + epsilon)
       given:    d = x - mean       s = rsqrt(variance + epsilon)
       y = fma(d s, weight, bias)

   With no weight that is 1, and with no bias it is -0, which adds nothing.

   If s shows that the squares have overflowed or underflowed, x is taken again, in other units: it
   is multiplied by a power of two, and epsilon by its square. The mean, the scale and the variance
   that are reported are in x's own units.

   With z = (x - mean) s and h = dy weight, the gradients are

       dx = (h - mean(h) - z mean(h z)) s        dweight = sum(dy z)        dbias = sum(dy)

   where the RMS norm has 0 for the means of x and of h. */
#pragma once

#include "real/rsqrt.h"

#define NO_WEIGHT K(1.0)
#define NO_BIAS K(-0.0)

/* s, from the dot product and 1 / n, or from a variance and 1. */
INLINE real scale_from(real squares, real share, real epsilon)
{
    mask rare;
    const real x = fma(squares, share, epsilon), s = real_rsqrt(x, &rare);
    return any(rare) ? choose(rare, real_rsqrt_rare(x), s) : s;
}

/* Either power brings the largest square and their sum well into the range. Numbers that have a
   large mean and no spread are left as they are. The RMS norm gives a mean of 0. */
INLINE real unit_for(real scale, real mean)
{
    const mask underflows = both(gt(scale, POW2(-EMIN / 2)), lt(abs(mean), K(1.0)));
    return choose(is_zero(scale), POW2(PICK(-80, -560)),
                  choose(underflows, POW2(PICK(100, 600)), K(1.0)));
}

INLINE real epsilon_in(real unit, real epsilon) { return unit * epsilon * unit; }

/* The unit's reciprocal is exact, and its square would be out of range. */
INLINE real variance_from(real squares, real share, real unit)
{
    const real reciprocal = from_bits(bits(K(1.0)) + bits(K(1.0)) - bits(unit));
    return squares * share * reciprocal * reciprocal;
}

INLINE real standardised(real x, real mean, real scale) { return (x - mean) * scale; }

INLINE real norm_entry(real z, real weight, real bias) { return canonical(fma(z, weight, bias)); }

INLINE real gradient_entry(real h, real z, real mean_of_h, real mean_of_hz, real scale)
{
    return canonical((h - mean_of_h - z * mean_of_hz) * scale);
}
