/* Integer operands. A word holds one with its sign extended, except for an i64 in f32. */
#pragma once

#include "lanes/lanes.h"

#if F32
/* An i64 that does not fit becomes the nearest word of the same parity. Only exponents are passed
   in this way, and to such a power every f32 but 1 overflows or vanishes. */
INLINE word i64_from_halves(word low, word high)
{
    word furthest = ((shift_signed(high, 31) ^ 0x7fffffff) & ~BIT(0)) | (low & 1);
    return choose_word(below(high ^ shift_signed(low, 31), W(1)), low, furthest);
}
#endif
