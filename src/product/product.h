/* A product on the host, and the ways to turn it and to cut it. None changes a result's bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lastbit/lastbit.h>

#include "lanes/inline.h"
#include "product/shape.h"

/* In OpenCL, a, b and c are buffers. */
struct product {
    lb_product shape;
    const void *a, *b;
    void *c;
    const void *alpha, *beta;
};

INLINE bool has_entries(const lb_product *s) { return s->m > 0 && s->n > 0 && s->count > 0; }

INLINE int64_t index_in(const lb_view *v, int64_t i, int64_t j, int64_t member)
{
    return v->first + i * v->row + j * v->column + member * v->stride;
}

INLINE lb_view transposed_view(lb_view v)
{
    return (lb_view){v.first, v.column, v.row, v.stride, v.conjugated};
}

/* Rewrites C = A B as C^T = B^T A^T. */
INLINE void transpose_product(struct product *p)
{
    const struct product old = *p;
    lb_product *s = &p->shape;
    p->a = old.b;
    p->b = old.a;
    s->m = old.shape.n;
    s->n = old.shape.m;
    s->a = transposed_view(old.shape.b);
    s->b = transposed_view(old.shape.a);
    s->c = transposed_view(old.shape.c);
    s->lowest = -old.shape.highest;
    s->highest = -old.shape.lowest;
    s->swapped = !old.shape.swapped;
}

/* Each of these keeps the part from `first` up to `end`. */

INLINE void keep_rows(lb_product *s, int64_t first, int64_t end)
{
    s->m = end - first;
    s->a.first += first * s->a.row;
    s->c.first += first * s->c.row;
    s->lowest += first;
    s->highest += first;
}

INLINE void keep_columns(lb_product *s, int64_t first, int64_t end)
{
    s->n = end - first;
    s->b.first += first * s->b.column;
    s->c.first += first * s->c.column;
    s->lowest -= first;
    s->highest -= first;
}

INLINE void keep_members(lb_product *s, int64_t first, int64_t end)
{
    s->count = end - first;
    s->a.first += first * s->a.stride;
    s->b.first += first * s->b.stride;
    s->c.first += first * s->c.stride;
}
