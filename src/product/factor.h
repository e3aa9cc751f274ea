/* A factor of a product as lines of terms, and the dense matrix that its form stands for. */
#pragma once

#include "matrix/input.h"
#include "product/product.h"

/* The 16-bit types have no forms, which only the BLAS uses. */
enum { IS_NARROW = PAIRING > 1 };

/* Term p of line i is at[i line + p term], where it is stored. A part of a product may begin
   further down than the factor does, so line i meets the diagonal at term i + shift. */
typedef struct {
    const input *at;
    int64_t line, term, shift;
    enum form form;
    bool conjugated;
} factor;

/* The view's rows are the lines, and `at` is the address of its first entry. */
INLINE factor factor_of(const input *at, lb_view v, enum form form)
{
    return (factor){at, v.row, v.column, form && v.first ? v.first / v.row : 0, form, v.conjugated};
}

/* What lies beyond the diagonal of a symmetric or Hermitian factor. */
INLINE factor mirror_image(const factor *f)
{
    return (factor){f->at + f->shift * (f->term - f->line), f->term, f->line,
                    .conjugated = f->conjugated != (f->form == HERMITIAN)};
}

INLINE stored stored_entry(const factor *f, int64_t i, int64_t p)
{
    const stored x = widened(f->at + i * f->line + p * f->term);
    return f->conjugated ? conjugate(x) : x;
}

INLINE stored diagonal_entry(const factor *f, int64_t i)
{
    if (f->form >= UNIT_LOWER)
        return (stored){{1}};
    const stored x = stored_entry(f, i, i + f->shift);
    return f->form == HERMITIAN ? (stored){{x.part[0]}} : x;
}

/* Any entry but those that a triangle leaves out. */
INLINE stored entry_of(const factor *f, int64_t i, int64_t p)
{
    if (p == i + f->shift)
        return diagonal_entry(f, i);
    if (p < i + f->shift || is_triangular(f->form))
        return stored_entry(f, i, p);
    const factor mirror = mirror_image(f);
    return stored_entry(&mirror, i, p);
}
