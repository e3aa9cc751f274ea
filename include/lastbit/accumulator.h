/* Exact partial sums, for work that is split among processes, machines or runs of a program.

   An accumulator is plain bytes with no alignment, which mean the same on every machine: copy, send
   and store them as you like. The same terms give the same bytes, however they were split and in
   whatever order. It holds up to 2^63 - 1 terms, each a number or the product of two. docs/sums.md
   has the layout.

   A call that is given bytes that are not an accumulator of its type returns LB_BAD_ACCUMULATOR,
   and one that would add too many terms returns LB_FULL_ACCUMULATOR. A call that fails changes
   nothing. */
#ifndef LASTBIT_ACCUMULATOR_H
#define LASTBIT_ACCUMULATOR_H

#include <stddef.h>

#include <lastbit/reduction.h>

#define LB_ACCUMULATOR_VERSION 1

/* For terms in bf16, f16, f32 and cf32. */
typedef struct lb_accumulator_f32 {
    unsigned char bytes[96];
} lb_accumulator_f32;

/* For terms in f64 and cf64. */
typedef struct lb_accumulator_f64 {
    unsigned char bytes[552];
} lb_accumulator_f64;

#ifdef __cplusplus
extern "C" {
#endif

/* Makes it empty. Every accumulator starts this way, or as a copy of another. */
LB_API void lb_accumulator_clear_f32(lb_accumulator_f32 *a);
LB_API void lb_accumulator_clear_f64(lb_accumulator_f64 *a);

/* Adds the terms x[i]. */
LB_API lb_status lb_accumulator_add_f32(lb_accumulator_f32 *a, size_t n, const float *x);
LB_API lb_status lb_accumulator_add_f64(lb_accumulator_f64 *a, size_t n, const double *x);

/* Adds the terms x[i] y[i]. */
LB_API lb_status lb_accumulator_add_products_f32(lb_accumulator_f32 *a, size_t n, const float *x,
                                                 const float *y);
LB_API lb_status lb_accumulator_add_products_f64(lb_accumulator_f64 *a, size_t n, const double *x,
                                                 const double *y);

/* Adds the terms of `other`, which may be `a` itself. */
LB_API lb_status lb_accumulator_merge_f32(lb_accumulator_f32 *a, const lb_accumulator_f32 *other);
LB_API lb_status lb_accumulator_merge_f64(lb_accumulator_f64 *a, const lb_accumulator_f64 *other);

/* The sum of the terms, rounded once. */
LB_API lb_status lb_accumulator_round_f32(const lb_accumulator_f32 *a, float *sum);
LB_API lb_status lb_accumulator_round_f64(const lb_accumulator_f64 *a, double *sum);

/* The general form of the same, rounded once to a real type. The operation is LB_SUM, LB_MEAN for
   the sum over the number of terms, or LB_NORM for the sum's square root. */
LB_API lb_status lb_accumulator_result_f32(const lb_accumulator_f32 *a, int operation, int type,
                                           void *result);
LB_API lb_status lb_accumulator_result_f64(const lb_accumulator_f64 *a, int operation, int type,
                                           void *result);

/* LB_VAR or LB_STD, from one line's accumulators as lb_accumulate fills them for either. `parts` is
   1 for real numbers, and 2 for complex ones. */
LB_API lb_status lb_accumulator_var_f32(const lb_accumulator_f32 a[], int parts, int operation,
                                        lb_i64 ddof, int type, void *result);
LB_API lb_status lb_accumulator_var_f64(const lb_accumulator_f64 a[], int parts, int operation,
                                        lb_i64 ddof, int type, void *result);

/* The general form of adding. It adds the n terms that lb_reduce would sum for each line, which for
   a norm are the squares. Line k has accumulator k of the array, or 2k and 2k + 1 if its result is
   complex. For a variance, each line has one for the squares and then one for each part. The
   reduction's result_type and out are ignored. */
LB_API lb_status lb_accumulate(const lb_reduction *reduction, const void *x, const void *y,
                               void *accumulators);

#ifdef __cplusplus
}
#endif

#endif
