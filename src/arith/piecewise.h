/* Functions with a polynomial of their own in each cell, in t = x - centre. */
#pragma once

#include "arith/dword.h"
#include "arith/tiny.h"

#if F32
/* A row holds the centre, the value there, and the coefficients of the slope of the chord from
   there to x. By Gal's method (ACM TOMS 17, 1991), each centre is moved to a float where the value
   is very nearly a float too, and so needs no low word. The first centre is zero, and the others
   make t exact.

   A table has 16 rows of 8, which suits AVX-512 and GPUs best, or 8 rows of 10, which suits AVX2.
 */
typedef struct {
    real value, t, slope;
} chord;

INLINE chord chord_to(real x, LB_TABLE_SPACE const scalar *table, int rows, word cell)
{
    const int width = rows == 16 ? 8 : 10;
    real row[10];
    if (rows == 16) {
        lookup_row(table, width, cell, width, row);
    } else {
        UNROLL
        for (int k = 0; k < width; k++)
            row[k] = lookup_in_eight(table + k, width, cell);
    }
    real t = x - row[0], t2 = floored_square(t), odd = row[width - 1], even = row[width - 2];
    UNROLL
    for (int k = width - 3; k >= 3; k -= 2) {
        odd = fma(odd, t2, row[k]);
        even = k > 3 ? fma(even, t2, row[k - 1]) : even;
    }
    chord line = {row[1], t, fma(fma(even, t, odd), t, row[2])};
    return line;
}

/* Cells that widen with x: equal parts of the four binades of density x + 1 + 2 / rows, which must
   be under 16. The first cell is three quarters of the way down the table. */
INLINE word widening_cell(real x, real density, int rows)
{
    return bits(fma(x, density, K(1.0) + POW2(-1 - rows / 8))) >> (FRACTION - rows / 8);
}
#else
/* A table has 16 rows of 16 coefficients in rising order, less the high words of the first two.
   Those follow, in 16 rows of their own.

   The first two terms must meet fast_two_fma's condition. The floor under t^2 keeps t^4 normal, and
   is far too small to show. */
INLINE dword piecewise(LB_TABLE_SPACE const scalar *table, word cell, real t)
{
    real t2 = fma(t, t, POW2(-2 * DIGITS)), high[2], sums[4];
    lookup_chains(table, cell, t2 * t2, sums, high);
    real rest = fma(fma(fma(sums[3], t, sums[2]), t, sums[1]), t, sums[0]);
    return dw_plus_low(fast_two_fma(t, high[1], high[0]), rest);
}

/* Cells that widen with x, for 0 <= x < 29: the quarters of the binades of x + 9/4. So the first
   centre is zero, and the distance from any centre is exact. */
INLINE word widening_piece(real x, real *centre)
{
    word shifted = bits(x + K(2.25));
    *centre = from_bits((shifted & ~(BIT(FRACTION - 2) - 1)) | BIT(FRACTION - 3)) - K(2.25);
    return shifted >> (FRACTION - 2);
}
#endif
