/* x 2^n, rounded once, and the reverse. */
#pragma once

#include "arith/exponent.h"

INLINE real real_ldexp(real x, word n, mask *rare)
{
    *rare = below(W(EMAX - EMIN), n + (EMAX - 1));
    return canonical(x * from_bits((n + EMAX) << FRACTION));
}

/* From this far out, every result is a zero or an infinity. */
#define LDEXP_SATURATED (4 * EMAX)

RARE real real_ldexp_rare(real x, word n)
{
    mask far = below(W(2 * LDEXP_SATURATED), n + LDEXP_SATURATED);
    real k = choose(far, with_sign(WHOLE(LDEXP_SATURATED), from_bits(n)),
                    to_real(choose_word(far, W(0), n)));
    return choose(is_finite(x), scale(x, k), canonical(x));
}

/* A fraction from 1/2 up to 1 in size, and its exponent. A zero, an infinity or a NaN stays, with
   the exponent 0. */
INLINE cplx real_frexp(real x)
{
    word pattern = normal_pattern(abs(x));
    mask special = is_not_positive_finite(abs(x));
    real fraction = flip_sign(from_bits((pattern & FRACTION_BITS) | POW2_BITS(-1)), x);
    return make_cplx(choose(special, canonical(x), fraction),
                     zero_where(special, from_bits(shift_signed(pattern, FRACTION) - (EMAX - 1))));
}
