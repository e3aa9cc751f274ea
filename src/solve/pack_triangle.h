/* Packs a block of L into the micro-panels that the microkernel reads, conjugating it if need be.
 */
#pragma once

#include "solve/microkernel.h"

INLINE void pack_entry(stored *to, stored a, __attribute__((unused)) scalar sign)
{
#if LB_PARTS == 1
    *to = a;
#else
    to[0] = (stored){{a.part[0], a.part[1] * sign}};
    to[MR] = (stored){{a.part[1] * -sign, a.part[0]}};
#endif
}

/* Packs columns `first` up to `end` of the MR rows that begin at a. */
INLINE void pack_micro_panel(stored *restrict to, const stored *restrict a, int64_t row_stride,
                             int64_t column_stride, int64_t first, int64_t end, scalar sign)
{
    for (int64_t k = first; k < end; k++) {
        UNROLL
        for (int r = 0; r < MR; r++)
            pack_entry(to + k * PACKED_COLUMN + r, a[r * row_stride + k * column_stride], sign);
    }
}

/* Packs the whole micro-panels. A block that is stored by columns is taken 8 columns at a time, so
   that the reads follow the lines. */
INLINE void pack_micro_panels(stored *to, const stored *a, int64_t rows, bool diagonal, int64_t run,
                              int64_t row_stride, int64_t column_stride, scalar sign)
{
    for (int64_t k = 0; k < (diagonal ? rows : PANEL); k += run)
        for (int64_t r = diagonal ? k / MR * MR : 0; r < rows; r += MR)
            pack_micro_panel(to + r / MR * MICRO_PANEL, a + r * row_stride, row_stride,
                             column_stride, k, least(k + run, diagonal ? r + MR : PANEL), sign);
}

/* Packs `rows` rows of one panel, from L(i, j) on. In a block on the diagonal, each micro-panel
   ends with its own MR by MR triangle. The last micro-panel is filled up with copies of the last
   row, whose sums are never used. */
OUT_OF_LINE void pack_block(stored *to, const struct triangle *l, int64_t i, int64_t j,
                            int64_t rows)
{
    int64_t row_stride = l->by_rows ? l->step : l->direction;
    int64_t column_stride = l->by_rows ? l->direction : l->step;
    const stored *a = (const stored *)l->a + i * row_stride + j * column_stride;
    scalar sign = conjugation(l);
    int64_t whole = rows / MR * MR;

    /* The compiler vectorises each case once it knows which stride is 1 or -1. */
    if (l->by_rows && l->direction > 0)
        pack_micro_panels(to, a, whole, i == j, PANEL, l->step, 1, sign);
    else if (l->by_rows)
        pack_micro_panels(to, a, whole, i == j, PANEL, l->step, -1, sign);
    else if (l->direction > 0)
        pack_micro_panels(to, a, whole, i == j, 8, 1, l->step, sign);
    else
        pack_micro_panels(to, a, whole, i == j, 8, -1, l->step, sign);

    to += whole / MR * MICRO_PANEL;
    for (int64_t k = 0; whole < rows && k < (i == j ? rows : PANEL); k++)
        for (int64_t r = 0; r < MR; r++)
            pack_entry(to + k * PACKED_COLUMN + r,
                       a[least(whole + r, rows - 1) * row_stride + k * column_stride], sign);
}
