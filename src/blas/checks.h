/* What the generated checks of a routine's arguments are written with. */
#pragma once

#include <lastbit/lastbit.h>

#include "matrix/blas.h"
#include "runtime/counts.h"

INLINE bool is_side(int side) { return side == LB_LEFT || side == LB_RIGHT; }
INLINE bool is_diag(int diag) { return diag == LB_NON_UNIT || diag == LB_UNIT; }

/* The least leading dimension of a matrix that has so many rows and columns after `trans`. */
INLINE int64_t line_length(int layout, int trans, int64_t rows, int64_t columns)
{
    return (layout == LB_ROW_MAJOR) != is_transposing(trans) ? columns : rows;
}

/* The same for a band with so many diagonals on each side of the main one. */
INLINE int64_t band(int64_t below, int64_t above)
{
    return below < INT64_MAX - above ? below + above + 1 : INT64_MAX;
}
