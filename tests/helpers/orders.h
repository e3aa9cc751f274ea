/* The manual's orders of operations for the products, the solves and Cholesky, in plain scalar C.
   An f32 sum, product or quotient is the same by way of f64. */
#pragma once

#include <math.h>

#include "helpers/solve_calls.h"

/* Not by casts: GCC 12 drops a pair of them side by side. */
static inline double in_type(const struct type *t, double x)
{
    return t->bits == 32 ? value_of(t, nearest(t, x)) : x;
}

static inline number rounded_to(const struct type *t, number z)
{
    return complex_of(in_type(t, creal(z)), t->parts == 2 ? in_type(t, cimag(z)) : 0);
}

static inline double fused(const struct type *t, double a, double b, double c)
{
    return t->bits == 32 ? (double)fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

static inline number multiply_add(const struct type *t, number a, number x, number sum)
{
    double re = fused(t, creal(a), creal(x), creal(sum));
    if (t->parts == 1)
        return re;
    double im = fused(t, cimag(a), creal(x), cimag(sum));
    return complex_of(fused(t, -cimag(a), cimag(x), re), fused(t, creal(a), cimag(x), im));
}

static inline number divide(const struct type *t, number b, number a)
{
    if (t->parts == 1)
        return in_type(t, creal(b) / creal(a));
    return t->bits == 32 ? (number)lb_div((float complex)b, (float complex)a) : lb_div(b, a);
}

/* BLAS gives the factors 0 and 1 meanings of their own. */
static inline number scaled_by(const struct type *t, number factor, number x)
{
    if (factor == 0 || factor == 1)
        return factor == 0 ? 0 : x;
    if (t->parts == 1)
        return in_type(t, creal(factor) * creal(x));
    return t->bits == 32 ? (number)lb_mul_fast((float complex)factor, (float complex)x)
                         : lb_mul_fast(factor, x);
}

/* The sum of a[p] x[p] from `first` on, over the panel that holds it and short of `end`. */
static inline number panel_sum(const struct type *t, const number *a, const number *x,
                               int64_t first, int64_t end)
{
    number sum = 0;
    for (int64_t p = first; p < first / 128 * 128 + 128 && p < end; p++)
        sum = multiply_add(t, a[p], x[p], sum);
    return sum;
}

static inline number entry_of_product(const struct type *t, number alpha, const number *a,
                                      const number *b, int64_t k, number beta, number c)
{
    c = scaled_by(t, beta, c);
    for (int64_t panel = 0; alpha != 0 && panel < k; panel += 128)
        c = multiply_add(t, alpha, panel_sum(t, a, b, panel, k), c);
    return c;
}

/* x[i], less the products of its row from column `first` on with the unknowns before it. */
static inline number less_products(const struct type *t, const number *row, const number *x,
                                   int64_t first, int64_t i)
{
    number rest = x[i];
    for (int64_t panel = first; panel < i; panel = panel / 128 * 128 + 128)
        rest = rounded_to(t, rest - panel_sum(t, row, x, panel, i));
    return rest;
}

/* Solves L x = b in place. L is by rows, with so many diagonals below the main one. */
static inline void substitute(const struct type *t, const number *l, int64_t n, int64_t band,
                              bool unit, number *x)
{
    for (int64_t i = 0; i < n; i++) {
        x[i] = less_products(t, l + i * n, x, i > band ? i - band : 0, i);
        if (!unit)
            x[i] = divide(t, x[i], l[i * n + i]);
    }
}

/* Row i of Cholesky's factor is the solve of that row against the conjugates of the rows above.
   Here `l` holds those conjugates, and `x` the row. Returns whether the minor is positive definite.
 */
static inline bool factor_row(const struct type *t, number *l, int64_t n, int64_t i, number *x)
{
    for (int64_t j = 0; j <= i; j++) {
        x[j] = less_products(t, l + j * n, x, 0, j);
        if (j < i)
            x[j] = divide(t, x[j], l[j * n + j]);
        else
            x[j] = creal(x[j]) > 0 ? in_type(t, sqrt(creal(x[j])))
                                   : complex_of((double)NAN, (double)NAN);
        l[i * n + j] = conj(x[j]);
    }
    return !isnan(creal(x[i]));
}
