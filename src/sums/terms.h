/* What a reduction adds up, and in which formats. The host and the device kernels share this. */
#pragma once

#include <lastbit/reduction.h>

/* A binary floating-point format. */
typedef struct {
    int width, precision, emax;
} float_format;

INLINE int parts_of(int type) { return type >= LB_TYPE_CF32 ? 2 : 1; }

INLINE int part_type(int type)
{
    return type == LB_TYPE_CF32 ? LB_TYPE_F32 : type == LB_TYPE_CF64 ? LB_TYPE_F64 : type;
}

INLINE int is_wide(int type) { return part_type(type) == LB_TYPE_F64; }

/* The format of a type, or of its parts. */
INLINE float_format format_of(int type)
{
    float_format f = {32, 24, 127};
    if (type == LB_TYPE_BF16)
        f.width = 16, f.precision = 8;
    if (type == LB_TYPE_F16)
        f.width = 16, f.precision = 11, f.emax = 15;
    if (is_wide(type))
        f.width = 64, f.precision = 53, f.emax = 1023;
    return f;
}

INLINE int part_size(int type) { return format_of(type).width / 8; }
INLINE int element_size(int type) { return parts_of(type) * part_size(type); }

INLINE int reads_y(int operation) { return operation == LB_DOT || operation == LB_DOTC; }
INLINE int adds_products(int operation) { return operation == LB_NORM || reads_y(operation); }
INLINE int adds_exponentials(int operation)
{
    return operation >= LB_LOGSUMEXP && operation <= LB_LOG_SOFTMAX;
}
INLINE int keeps_length(int operation)
{
    return operation == LB_SOFTMAX || operation == LB_LOG_SOFTMAX || operation == LB_CUMSUM;
}
INLINE int is_variance(int operation) { return operation == LB_VAR || operation == LB_STD; }
INLINE int has_real_result(int operation) { return operation == LB_NORM || is_variance(operation); }
INLINE lb_i64 ddof_of(const lb_reduction *r) { return r->y.element; }

/* Each part of a result is a sum of real terms, which come from one or two passes over the line.
   A pass takes one part of each x, and if it adds products, one part of each y. A norm's y is x. */
typedef struct {
    int x_part, y_part, negated;
} pass;

INLINE int result_parts(int operation, int type)
{
    return has_real_result(operation) ? 1 : parts_of(type);
}

/* A variance takes the sum of the squares, and that of each part. */
INLINE int sums_for_result(int operation, int type)
{
    return is_variance(operation) ? 1 + parts_of(type) : result_parts(operation, type);
}

INLINE int passes_of(int operation, int type)
{
    return adds_products(operation) ? parts_of(type) : 1;
}

INLINE pass pass_of(int operation, int result_part, int number)
{
    pass p = {adds_products(operation) ? number : result_part, number ^ result_part, 0};
    p.negated = number == 1 && operation == (result_part ? LB_DOTC : LB_DOT);
    return p;
}
