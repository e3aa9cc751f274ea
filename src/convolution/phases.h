/* From a problem to the convolutions that the kernels take. The CPU and the plan share this.

   A plain convolution is one. In a transposed one, tap t joins input u to result
   u stride + t dilation - padding. So the results that are equal modulo the stride, which make a
   phase, meet the same taps, and each phase is a plain convolution with a stride of 1. */
#pragma once

#include "operations/problem.h"
#include "runtime/counts.h"

#include "convolution/shape.h"

#include "convolution/grid.h"

struct axis {
    int64_t size, taps, results, stride, padding, dilation;
};

static inline struct axis axis_of(const struct convolution *c, int i)
{
    const struct axis axes[] = {{c->d, c->t, c->z, c->stride_d, c->padding_d, c->dilation_d},
                                {c->h, c->r, c->p, c->stride_h, c->padding_h, c->dilation_h},
                                {c->w, c->s, c->q, c->stride_w, c->padding_w, c->dilation_w}};
    return axes[i];
}

static inline int64_t phases_along(const struct convolution *c, int i)
{
    return c->transposed ? least(axis_of(c, i).stride, axis_of(c, i).results) : 1;
}

static inline int64_t phases_of(const struct convolution *c)
{
    return phases_along(c, 0) * phases_along(c, 1) * phases_along(c, 2);
}

/* Every `step`-th of some taps or results, from the `first`. Each moves along x by `move`. */
struct selection {
    int64_t first, step, move;
};

static inline void select_along(int i, struct selection some, int64_t count, int64_t x_step,
                                lb_grid *in_x, int64_t own_step, lb_grid_rows *own)
{
    const int64_t length = some.first < count ? rounded_up(count - some.first, some.step) : 0;
    in_x->length[i + 1] = own->columns.length[i + 1] = length;
    in_x->move[i] = (int)some.move;
    in_x->step[i + 1] = length > 1 ? some.move * x_step : 0;
    own->columns.step[i + 1] = length > 1 ? some.step * own_step : 0;
    own->first += length ? some.first * own_step : 0;
}

static inline int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline lb_convolution phase_of(const struct convolution *c, int64_t number)
{
    const struct strided *x = &c->x, *weight = &c->weight, *y = &c->y;
    lb_convolution s = {
        c->count,
        c->o,
        x->first,
        x->stride,
        .terms = {.length = {c->c}, .step = {x->step[1]}},
        .places = {.length = {c->n}, .step = {x->step[0]}},
        .weight = {weight->first,
                   weight->step[0],
                   weight->stride,
                   {.length = {c->c}, .step = {weight->step[1]}}},
        .y = {y->first, y->step[1], y->stride, {.length = {c->n}, .step = {y->step[0]}}},
        c->bias.first,
        c->bias.step[0],
        c->bias.stride,
        c->bias.type != 0};
    for (int i = 2; i >= 0; number /= phases_along(c, i--)) {
        const struct axis a = axis_of(c, i);
        struct selection taps = {0, 1, a.dilation}, results = {0, 1, a.stride};
        int64_t origin = -a.padding;
        if (c->transposed) {
            const int64_t common = common_divisor(a.stride, a.dilation);
            results = (struct selection){number % phases_along(c, i), a.stride, 1};
            taps = (struct selection){0, a.stride / common, -a.dilation / common};
            for (origin = results.first + a.padding; origin % a.stride && taps.first < a.taps;
                 taps.first++)
                origin -= a.dilation;
            origin /= a.stride;
        }
        select_along(i, taps, a.taps, x->step[i + 2], &s.terms, weight->step[i + 2], &s.weight);
        select_along(i, results, a.results, x->step[i + 2], &s.places, y->step[i + 2], &s.y);
        s.origin[i] = (int)origin;
        s.size[i] = (int)a.size;
        s.first += origin * x->step[i + 2];
    }
    return s;
}
