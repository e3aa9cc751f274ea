/* A banded or packed matrix times a vector, one entry at a time. */
#pragma once

#include "blas/kernels/entries.h"

INLINE element one_element(void) { return with_parts(K(1.0), K(0.0)); }

/* An entry of the matrix that `a` stands for, which is not a structural zero. */
INLINE element entry_of(const struct matrix *a, int64_t i, int64_t j)
{
    if (a->unit && i == j)
        return conjugated_by(one_element(), sign_for(a->conjugated));
    const bool mirrored = a->hermitian && (a->above ? i > j : i < j);
    const int64_t index =
        mirrored || a->transposed ? j + start_of_column(a, i) : i + start_of_column(a, j);
    const element entry = broadcast((const stored *)a->at + index);
    if (a->hermitian && i == j)
        return with_parts(real_part(entry), K(0.0));
    return conjugated_by(entry, sign_for(a->conjugated != mirrored));
}

/* A product in place takes the rows in the order in which they use no entry that has changed. */
static void plain_product(const struct matrix_vector *p)
{
    const struct matrix a = p->a;
    const int64_t rows = a.transposed ? a.columns : a.rows;
    const int64_t columns = a.transposed ? a.rows : a.columns;
    const int64_t left = a.hermitian ? a.below + a.above : a.transposed ? a.above : a.below;
    const int64_t right = a.hermitian ? left : a.transposed ? a.below : a.above;
    const element alpha = p->alpha ? broadcast(p->alpha) : one_element();
    const stored *x = p->x;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t i = right ? row : rows - 1 - row, end = least(i + right + 1, columns);
        stored *y = (stored *)p->y + i * p->incy;
        element result = p->alpha ? broadcast(y) : zero_element();
        for (int64_t j = most(i - left, 0); j < end;) {
            element sum = zero_element();
            for (const int64_t stop = least(j / PANEL * PANEL + PANEL, end); j < stop; j++)
                sum = multiply_add(entry_of(&a, i, j), broadcast(x + j * p->incx), sum);
            result = multiply_add(alpha, sum, result);
        }
        put(y, finished(result));
    }
}
