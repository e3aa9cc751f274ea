/* a c + b d, for complex products and quotients. The products are exact, and their sum is good to a
   few u^2 of itself (u = 2^-p) however much it cancels: when the high words cancel, the two low
   words add exactly. */
#pragma once

#include "arith/scaled.h"

/* The low words are summed with their signs reversed. If the sum is zero they then come to +0, and
   taking that away leaves the zero that a c + b d has in IEEE arithmetic. */
INLINE dword dw_dot(real a, real c, real b, real d)
{
    real first = a * c, second = b * d;
    dword sum = two_sum(first, second);
    real excess = (fma(-a, c, first) + fma(-b, d, second)) - sum.lo, hi = sum.hi - excess;
    return make_dword(hi, (sum.hi - hi) - excess);
}

/* Above this, what the sum loses to underflow is under 2^-(p + 10) of it. */
#define DOT_SMALLEST POW2(EMIN + 10)

/* Whether some part is neither zero, nor NaN, nor so moderate that every product of two is exact.
   min and max pass over a NaN that comes first, and one less than a zero's bits is a NaN. */
INLINE mask has_wild_part(cplx z, cplx w)
{
    real parts[4] = {z.re, z.im, w.re, w.im}, least = K(1.0), most = K(1.0);
    UNROLL
    for (int i = 0; i < 4; i++) {
        least = min(from_bits(bits(abs(parts[i])) - 1), least);
        most = max(abs(parts[i]), most);
    }
    return either(lt(least, POW2(EMIN / 4)), gt(most, POW2(EMAX / 4)));
}

/* The sum over the whole range. A product that is negligible beside the other is only brought down
   far enough to be so. */
INLINE scaled dot_of_unpacked(unpacked a, unpacked c, unpacked b, unpacked d)
{
    real first = a.exponent + c.exponent, second = b.exponent + d.exponent;
    real top = max(first, second), negligible = WHOLE(-2 * DIGITS - 8);
    real sa = a.significand * two_to(max(first - top, negligible));
    real sb = b.significand * two_to(max(second - top, negligible));
    return make_scaled(dw_dot(sa, c.significand, sb, d.significand), top);
}
