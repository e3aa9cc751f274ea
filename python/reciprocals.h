/* A reciprocal is the library's division, with a short array of ones as the numerators. */
#pragma once

#include <lastbit/lastbit.h>

enum { ONES = 256 };

static inline size_t at_most_ones(size_t n) { return n < ONES ? n : ONES; }

static inline void lb_recip_bf16_array(size_t n, const lb_bf16 *x, lb_bf16 *y)
{
    lb_bf16 ones[ONES];
    for (size_t i = 0; i < at_most_ones(n); i++)
        ones[i] = lb_bf16_from_f32(1);
    for (size_t i = 0; i < n; i += ONES)
        lb_div_bf16_array(at_most_ones(n - i), ones, x + i, y + i);
}

static inline void lb_recip_f16_array(size_t n, const lb_f16 *x, lb_f16 *y)
{
    lb_f16 ones[ONES];
    for (size_t i = 0; i < at_most_ones(n); i++)
        ones[i] = lb_f16_from_f32(1);
    for (size_t i = 0; i < n; i += ONES)
        lb_div_f16_array(at_most_ones(n - i), ones, x + i, y + i);
}

static inline void lb_recip_f32_array(size_t n, const float *x, float *y)
{
    float ones[ONES];
    for (size_t i = 0; i < at_most_ones(n); i++)
        ones[i] = 1;
    for (size_t i = 0; i < n; i += ONES)
        lb_div_f32_array(at_most_ones(n - i), ones, x + i, y + i);
}

static inline void lb_recip_f64_array(size_t n, const double *x, double *y)
{
    double ones[ONES];
    for (size_t i = 0; i < at_most_ones(n); i++)
        ones[i] = 1;
    for (size_t i = 0; i < n; i += ONES)
        lb_div_f64_array(at_most_ones(n - i), ones, x + i, y + i);
}
