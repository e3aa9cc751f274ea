/* x^n for an integer n, which is taken as a double word and gives the sign by its own last bit.
   Wherever n is a float too, the result is pow's, to the bit.

   Error: the double word holds n exactly, or is so large that the result is 0, 1 or infinite. Its
   low word adds a few u^2 of the exponent, so the sum in pow.h holds here too.

   Budget: 0.85 ulp. */
#pragma once

#include "real/pow.h"

/* The integer is cut into pieces that are both ints and floats. */
INLINE dword dw_from_integer(word n)
{
#if F32
    return fast_two_sum(to_real(n & ~(BIT(8) - 1)), to_real(n & (BIT(8) - 1)));
#else
    real upper = fma(to_real(shift_signed(n, 42)), POW2(21), to_real(n >> 21 & (BIT(21) - 1)));
    return fast_two_sum(upper * POW2(21), to_real(n & (BIT(21) - 1)));
#endif
}

INLINE dword pown_exponent(dword logarithm, dword n)
{
    dword product = dw_times(logarithm, n.hi);
    return make_dword(product.hi, fma(logarithm.hi, n.lo, product.lo));
}

INLINE real pown_from_size(real size, real x, word n)
{
    return canonical(flip_sign(size, from_bits(bits(x) & n << PICK(31, 63))));
}

INLINE real real_pown(real x, word n, mask *rare)
{
    dword y = dw_from_integer(n), exponent = pown_exponent(fine_log(bits(abs(x))), y);
    return pown_from_size(pow_from_exponent(abs(x), y.hi, exponent, rare), x, n);
}

RARE real real_pown_rare(real x, word n)
{
    dword y = dw_from_integer(n), exponent = pown_exponent(fine_log(normal_pattern(abs(x))), y);
    return pown_from_size(pow_anywhere(abs(x), y.hi, exponent), x, n);
}
