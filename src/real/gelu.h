/* x Phi(x), where Phi is the normal distribution. With a = |x| it is

       max(x, 0) - a Phi(-a),    Phi(-a) = e^(-a^2 / 2) R(a / sqrt 2) / 2,

   as in normal_tail.h. So the negative tail has no difference in it, and on the other side the
   second term is at most half of the first.

   Error: what follows is relative to a Phi(-a), which is never above the result in size. The
   product with a and the difference are exact in their high words, and the low term has two
   roundings of 0.023 u.

   In f32, over the table's cells the sum is largest near x = -6.73. The slope's roundings add
   0.26 u to the exponent there, and taking away a^2 / 2 adds 0.25 u. The two roundings of r add
   0.032 u, the fit 0.026 u, and exp_core 0.07 u. With the low term and the final half, that is
   1.19 ulp, which is more than the promise. So the f32 budget rests on the exhaustive run alone, in
   which those errors never all meet.

   In f64, the excess times the factor's low word is dropped. Where R has erfc.h's 0.27 u, that low
   word is under 2.5 u, and where R has 0.17 u it is under 3.7 u. So the two come to 0.33 u at most.
   The square's low word adds 0.016 u, exp_core 0.07 u and the low term 0.046 u: 0.462 ulp, and the
   final half. In the tail the same sum is 0.39, and a subnormal result is rounded again:
   0.89 / 2 + 0.5. A tiny x gives x / 2, rounded once.

   Budget: 0.97 ulp. */
#pragma once

#include "real/normal_tail.h"
#include "real/ramp.h"

/* Up to the first, the low word of the result is normal. From the second on, it rounds to zero. */
#define GELU_NORMAL K(PICK(11.5, 36.0))
#define GELU_SATURATED K(PICK(14.4, 39.0))

/* 2 a Phi(-a), given a and also its size for the sake of Phi, which is not tiny. */
INLINE erfc_parts gelu_reduce(real a, real size)
{
#if F32
    erfc_parts parts = exp_of_chord(normal_chord(size), K(0.5) * size, size);
    parts.factor = widen(a);
#else
    erfc_parts parts = normal_reduce(size, size);
    parts.factor = dw_times(parts.factor, a);
#endif
    return parts;
}

INLINE real real_gelu(real x, mask *rare)
{
    *rare = beyond(x, GELU_NORMAL);
    real a = abs(x);
    erfc_parts parts = gelu_reduce(a, clamp(a, POW2(-DIGITS - 7), GELU_NORMAL));
    exp_entry s = exp_lookup(parts.k - 16);
    real low =
        fma(exp_excess(s, parts.r, floored_square(parts.r)), parts.factor.hi, parts.factor.lo);
    dword head = fast_two_fma(-s.power, parts.factor.hi, max(x, K(0.0)));
    return with_sign(head.hi + fma(-s.power, low, head.lo), x);
}

INLINE real real_gelu_everyday(real x, mask *known)
{
    return ramp(x, GELU_NORMAL, GELU_SATURATED, known);
}

RARE real real_gelu_rare(real x)
{
    real a = clamp(abs(x), GELU_NORMAL, GELU_SATURATED);
    erfc_parts parts = gelu_reduce(a, a);
    return ramp_tail(x, parts.factor, parts.k - 16, parts.r);
}
