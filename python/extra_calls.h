/* Array calls that NumPy's names need and that the library lacks, since C has operators for them.
 */
#pragma once

#include <math.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "reciprocals.h"

static void lb_neg_f32_array(size_t n, const float *x, float *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = -x[i];
}

static void lb_neg_f64_array(size_t n, const double *x, double *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = -x[i];
}

static void lb_abs_f32_array(size_t n, const float *x, float *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = fabsf(x[i]);
}

static void lb_abs_f64_array(size_t n, const double *x, double *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = fabs(x[i]);
}

static void lb_bf16_from_u64_array(size_t n, const uint64_t *x, lb_bf16 *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = lb_bf16_from_f32(lb_odd_from_u64_(x[i]));
}

static void lb_f16_from_u64_array(size_t n, const uint64_t *x, lb_f16 *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = lb_f16_from_f32(lb_odd_from_u64_(x[i]));
}

/* A real number is its own conjugate. */

static void lb_conj_bf16_array(size_t n, const lb_bf16 *x, lb_bf16 *y)
{
    memmove(y, x, n * sizeof *x);
}

static void lb_conj_f16_array(size_t n, const lb_f16 *x, lb_f16 *y)
{
    memmove(y, x, n * sizeof *x);
}

static void lb_conj_f32_array(size_t n, const float *x, float *y) { memmove(y, x, n * sizeof *x); }

static void lb_conj_f64_array(size_t n, const double *x, double *y)
{
    memmove(y, x, n * sizeof *x);
}
