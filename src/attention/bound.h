/* The quick step of a weighted sum in f32, as the host and the device kernels share it.

   The f64 product of the widened factors has exact terms, and makes at most d = 128 + k / 128
   roundings in a row. By Cauchy and Schwarz, an entry's error is then below (d + 1) 2^-53 |a| |b|,
   with the Euclidean norms of its row and its column. The bound below has d + 2, for the rounding
   of the interval's ends, and a 64th more, for its own roundings while k is below 2^44. If both
   ends round to the same float, that is the entry. Otherwise it becomes NaN, and is left to the
   exact step. */
#pragma once

#include "lanes/lanes.h"
#include "matrix/options.h"

/* An entry's bound is this, for its row, times the norm of its column. */
INLINE real bound_of_row(real squares, lb_i64 k)
{
    const lb_i64 roundings = PANEL + 1 + k / PANEL;
    return sqrt(squares) * (WHOLE(roundings + 1) * K(0x1.04p-53));
}

/* The sum makes a zero +0, and compilers vectorise it. */
INLINE float entry_between(scalar low, scalar high)
{
    const union {
        unsigned pattern;
        float number;
    } undecided = {0x7fc00000};
    const float entry = (float)low;
    return entry + (entry == (float)high ? 0.0F : undecided.number);
}
