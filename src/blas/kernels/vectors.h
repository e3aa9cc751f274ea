/* axpy, scal, swap and the rotations. */
#pragma once

#include "blas/kernels/sweep.h"

/* Strided entries go one by one and in order, which gives an increment of 0 its meaning. */
INLINE void sweep_vectors(sweep s, const struct vectors *v)
{
    const int64_t n = v->n, incx = v->incx, incy = v->incy;
    s.x = v->x;
    s.y = v->y;
    if (incx == 1 && incy == 1)
        sweep_entries(&s, 0, n);
    else
        for (int64_t i = 0; i < n; i++)
            sweep_registers(&s, i * incx, i * incy, 1, 1);
}

INLINE multiplier factor(const struct vectors *v, int number, bool second)
{
    return multiplier_of(((const stored *)v->factors)[number], 1, second);
}

static void axpy(const struct vectors *v)
{
    sweep_vectors((sweep){ADD_MULTIPLE, .by = {factor(v, 0, true)}}, v);
}

static void scal(const struct vectors *v)
{
    sweep_vectors((sweep){SCALE, .by = {factor(v, 0, false)}}, v);
}

static void clear(const struct vectors *v)
{
    if (v->incy == 1)
        memset(v->y, 0, (size_t)v->n * sizeof(stored));
    else
        copy_entries(v->y, v->incy, &(stored){{0}}, 0, v->n);
}

static void swap(const struct vectors *v) { sweep_vectors((sweep){.step = EXCHANGE}, v); }

static void rotate(const struct vectors *v)
{
    sweep s = {.step = ROTATE};
    UNROLL
    for (int k = 0; k < 4; k++)
        s.by[k] = factor(v, k, false);
    sweep_vectors(s, v);
}
