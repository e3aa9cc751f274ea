/* A product on the host, and the ways to turn it and to cut it. None changes a result's bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lastbit/lastbit.h>

#include "lanes/inline.h"
#include "product/shape.h"

/* What is stored of a factor. A *line* is a row of A or a column of B, and its entries are its
   *terms*. A LOWER factor has the terms up to the diagonal, and an UPPER one those from there on.
   The rest are left out of the sums. A SYMMETRIC or HERMITIAN factor stores what a LOWER one does,
   and the rest is the mirror image of that. */
enum form { GENERAL, SYMMETRIC, HERMITIAN, LOWER, UPPER, UNIT_LOWER, UNIT_UPPER };

INLINE bool is_triangular(enum form f) { return f >= LOWER; }
INLINE bool is_lower(enum form f) { return f == LOWER || f == UNIT_LOWER; }
INLINE bool is_upper(enum form f) { return f == UPPER || f == UNIT_UPPER; }

/* In OpenCL, a, b and c are buffers.

   Only the CPU takes forms, for one of the factors, whose address is then that of its entry (0, 0).
   With a triangular factor, beta is 0, and C may be the other factor. */
struct product {
    lb_product shape;
    const void *a, *b;
    void *c;
    const void *alpha, *beta;
    enum form form_a, form_b;
};

INLINE bool has_entries(const lb_product *s) { return s->m > 0 && s->n > 0 && s->count > 0; }

/* Whether some of C is to be left alone. */
INLINE bool is_partial(const lb_product *s)
{
    return s->lowest > 1 - s->m || s->highest < s->n - 1;
}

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
    p->form_a = old.form_b;
    p->form_b = old.form_a;
    s->m = old.shape.n;
    s->n = old.shape.m;
    s->a = transposed_view(old.shape.b);
    s->b = transposed_view(old.shape.a);
    s->c = transposed_view(old.shape.c);
    s->lowest = -old.shape.highest;
    s->highest = -old.shape.lowest;
    s->swapped = !old.shape.swapped;
}

/* The CPU's kernels run along the rows of C. Where this is inlined after a product is made, it
   costs nothing. */
INLINE void turn_to_rows(struct product *p)
{
    if (p->shape.m > 1 && (p->shape.n == 1 || p->shape.c.column != 1))
        transpose_product(p);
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

/* The row at which the first `part` parts of a triangle of C end, if the parts have equal areas. */
INLINE int64_t triangle_cut(const lb_product *s, int part, int parts)
{
    bool lower = s->highest == 0;
    double share = (double)(lower ? part : parts - part) / parts;
    int64_t rows = (int64_t)((double)s->m * __builtin_sqrt(share));
    return lower ? rows : s->m - rows;
}

INLINE void keep_share_of_triangle(lb_product *s, int part, int parts)
{
    keep_rows(s, triangle_cut(s, part, parts), triangle_cut(s, part + 1, parts));
}
