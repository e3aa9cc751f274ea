/* The kernels of convolutions, for OpenCL and CUDA. Each sum stays in one thread, and so keeps its
   order. */
#pragma once

#include "convolution/grid.h"
#include "lanes/lanes.h"
#include "matrix/options.h"

/* Where a term or a place is in x. A term also has its offset among the weights. */
typedef struct {
    lb_i64 in_x, in_weights;
    unsigned coordinate[3];
} point;

INLINE point point_in(const lb_grid *g, const lb_grid *weights, numeral n)
{
    point p = {offset_in(g, n), offset_in(weights, n), {0}};
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        p.coordinate[axis] = coordinate_in(g, n, axis);
    return p;
}

INLINE point place_of(const lb_convolution *s, lb_i64 member, lb_i64 j)
{
    point p = point_in(&s->places, &s->places, numeral_in(&s->places, j));
    p.in_x += s->first + member * s->stride;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        p.coordinate[axis] += (unsigned)s->origin[axis];
    return p;
}

INLINE real unfolded(const lb_convolution *s, LB_GLOBAL const scalar *x, point place, point term)
{
    int inside = 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        inside &= place.coordinate[axis] + term.coordinate[axis] < (unsigned)s->size[axis];
    return inside ? splat(x[place.in_x + term.in_x]) : K(0.0);
}

INLINE lb_i64 start_of_row(const lb_grid_rows *m, lb_i64 member, lb_i64 i)
{
    return m->first + member * m->stride + i * m->row;
}

INLINE scalar with_bias(const lb_convolution *s, LB_GLOBAL const scalar *bias, lb_i64 member,
                        lb_i64 i, real sum)
{
    if (s->has_bias)
        sum = sum + splat(bias[s->first_bias + member * s->bias_stride + i * s->bias_step]);
    return only_lane(canonical(sum));
}

INLINE lb_i64 offset_of_result(const lb_convolution *s, lb_i64 j)
{
    return offset_in(&s->y.columns, numeral_in(&s->y.columns, j));
}

/* Each thread makes one result. */
LB_KERNEL_OF(LB_CONVOLUTION_GROUP, window_kernel)
(lb_convolution_launch p, LB_GLOBAL const scalar *x, LB_GLOBAL const scalar *weight,
 LB_GLOBAL const scalar *bias, LB_GLOBAL scalar *y)
{
    const lb_convolution *s = &p.shape;
    const lb_i64 j = (p.first_group[0] + LB_GROUP) * LB_CONVOLUTION_GROUP + LB_THREAD;
    const lb_i64 i = p.first_group[1] + LB_GROUP_Y, member = p.first_group[2] + LB_GROUP_Z;
    if (j >= points_in(&s->places))
        return;
    const point place = place_of(s, member, j);
    const lb_i64 row = start_of_row(&s->weight, member, i);
    numeral n = {{0}};
    real value = K(0.0);
    for (lb_i64 left = points_in(&s->terms); left > 0; left -= PANEL) {
        real sum = K(0.0);
        ROLLED
        for (int k = 0; k < PANEL && k < left; k++, n = next_in(&s->terms, n)) {
            const point term = point_in(&s->terms, &s->weight.columns, n);
            sum = fma(splat(weight[row + term.in_weights]), unfolded(s, x, place, term), sum);
        }
        value = value + sum;
    }
    y[start_of_row(&s->y, member, i) + offset_of_result(s, j)] =
        with_bias(s, bias, member, i, value);
}

/* A thread has EACH by EACH results, which are SIDE apart, and brings in EACH numbers of each
   factor for a slice of SIDE terms. */
#define SIDE 16
#define EACH (LB_CONVOLUTION_TILE / SIDE)
#define PITCH (LB_CONVOLUTION_TILE + 1)

/* The terms of a panel are located once, by a thread for each. Then the group packs a slice of the
   weights and of the unfolded image at a time. */
LB_KERNEL_OF(LB_CONVOLUTION_GROUP, unfolded_tile_kernel)
(lb_convolution_launch p, LB_GLOBAL const scalar *x, LB_GLOBAL const scalar *weight,
 LB_GLOBAL const scalar *bias, LB_GLOBAL scalar *y)
{
    LB_SHARED point terms[PANEL];
    LB_SHARED scalar a[SIDE * PITCH], b[SIDE * PITCH];
    const lb_convolution *s = &p.shape;
    const lb_i64 left = (p.first_group[0] + LB_GROUP) * LB_CONVOLUTION_TILE;
    const lb_i64 top = (p.first_group[1] + LB_GROUP_Y) * LB_CONVOLUTION_TILE;
    const lb_i64 member = p.first_group[2] + LB_GROUP_Z;
    const lb_i64 k = points_in(&s->terms), places = points_in(&s->places);
    const int down = LB_THREAD / SIDE, along = LB_THREAD % SIDE;
    const int column = LB_THREAD % LB_CONVOLUTION_TILE;
    const point place = place_of(s, member, left + column < places ? left + column : left);
    real value[EACH * EACH], sum[EACH * EACH];
    UNROLL
    for (int e = 0; e < EACH * EACH; e++)
        value[e] = K(0.0);
    for (lb_i64 panel = 0; panel < k; panel += PANEL) {
        const int depth = k - panel < PANEL ? (int)(k - panel) : PANEL;
        if (LB_THREAD < depth)
            terms[LB_THREAD] =
                point_in(&s->terms, &s->weight.columns, numeral_in(&s->terms, panel + LB_THREAD));
        UNROLL
        for (int e = 0; e < EACH * EACH; e++)
            sum[e] = K(0.0);
        for (int first = 0; first < depth; first += SIDE) {
            LB_BARRIER;
            UNROLL
            for (int e = 0; e < EACH; e++) {
                const int i = down + e * SIDE, q = LB_THREAD / LB_CONVOLUTION_TILE * EACH + e;
                if (first + along < depth)
                    a[along * PITCH + i] = top + i < s->rows
                                               ? weight[start_of_row(&s->weight, member, top + i) +
                                                        terms[first + along].in_weights]
                                               : 0;
                if (first + q < depth)
                    b[q * PITCH + column] = only_lane(unfolded(s, x, place, terms[first + q]));
            }
            LB_BARRIER;
            /* OpenCL's compiler warns that it cannot unroll a loop whose count is unknown. */
            LB_UNROLL_2
            for (int q = 0; q < SIDE; q++) {
                if (first + q >= depth)
                    continue;
                UNROLL
                for (int e = 0; e < EACH * EACH; e++)
                    sum[e] = fma(splat(a[q * PITCH + down + e / EACH * SIDE]),
                                 splat(b[q * PITCH + along + e % EACH * SIDE]), sum[e]);
            }
        }
        UNROLL
        for (int e = 0; e < EACH * EACH; e++)
            value[e] = value[e] + sum[e];
    }
    UNROLL
    for (int c = 0; c < EACH; c++) {
        const lb_i64 j = left + along + c * SIDE, offset = offset_of_result(s, j);
        UNROLL
        for (int r = 0; r < EACH; r++) {
            const lb_i64 i = top + down + r * SIDE;
            if (i < s->rows && j < places)
                y[start_of_row(&s->y, member, i) + offset] =
                    with_bias(s, bias, member, i, value[r * EACH + c]);
        }
    }
}
