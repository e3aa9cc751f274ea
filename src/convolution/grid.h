/* From an index to its digits, and from those to an offset. The host and the device kernels share
   this file, which follows shape.h. */
#pragma once

typedef struct {
    lb_i64 digit[4];
} numeral;

INLINE lb_i64 points_in(const lb_grid *g)
{
    return g->length[0] * g->length[1] * g->length[2] * g->length[3];
}

INLINE numeral numeral_in(const lb_grid *g, lb_i64 index)
{
    numeral n;
    for (int i = 3; i > 0; i--) {
        n.digit[i] = index % g->length[i];
        index /= g->length[i];
    }
    n.digit[0] = index;
    return n;
}

INLINE numeral next_in(const lb_grid *g, numeral n)
{
    int carries = 1;
    for (int i = 3; i >= 0; i--)
        if (carries) {
            carries = ++n.digit[i] == g->length[i] && i > 0;
            n.digit[i] = carries ? 0 : n.digit[i];
        }
    return n;
}

INLINE lb_i64 offset_in(const lb_grid *g, numeral n)
{
    return n.digit[0] * g->step[0] + n.digit[1] * g->step[1] + n.digit[2] * g->step[2] +
           n.digit[3] * g->step[3];
}

INLINE unsigned coordinate_in(const lb_grid *g, numeral n, int axis)
{
    return (unsigned)n.digit[axis + 1] * (unsigned)g->move[axis];
}
