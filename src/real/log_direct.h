/* An f32 logarithm in any base, without a table, since a table look-up costs a GPU more than the
   few extra terms that 24 bits need.

   With x = 2^e (1 + f), 11/16 <= 1 + f < 11/8, and f exact,

       log_b x = (e L_hi + f C_hi) + (e L_lo + f P(f)),    L = log_b 2, C = 1 / log b,

   where P(0) = C - C_hi. e L_hi is exact, and the first bracket is kept as a double word. With
   the split at 11/16, f C_hi never takes enough from e L_hi to make its low word inexact in base e
   or 10.

   Error: the second bracket is under 1/5 of the result. Its own rounding, those of the last steps
   of P and the fit add up to half an ulp, where the result is just under a power of two. Each
   function gives its figures. */
#pragma once

#include "arith/dword.h"

typedef struct {
    real e, f; /* e is held over LOG_OCTAVE, which saves a shift */
} log_split;

#define LOG_OCTAVE POW2(-FRACTION)

/* Splits the positive normal number with these bits, or what normal_pattern gives. */
INLINE log_split log_split_of(word x)
{
    word binade = (x - bits(K(0x1.6p-1))) & ~FRACTION_BITS;
    log_split at = {to_real(binade), from_bits(x - binade) - K(1.0)};
    return at;
}

/* The result, from the first bracket and P(f). */
INLINE real log_direct(log_split at, dword head, real l_lo, real p)
{
    return head.hi + fma(at.f, p, fma(at.e, l_lo * LOG_OCTAVE, head.lo));
}
