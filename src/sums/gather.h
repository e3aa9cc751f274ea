/* Brings a pass's numbers into the form that the kernels read: contiguous floats or doubles.
   Numbers that are already in that form are read where they lie. */
#pragma once

#include <lastbit/lastbit.h>

#include "sums/kernels.h"

enum { BUFFER_BYTES = 4096 };

typedef struct {
    _Alignas(64) char bytes[BUFFER_BYTES];
} buffer;

/* For the two factors. Softmax and the norms come with deep stacks, and their numbers are read
   where they lie. So only a function that is apart from the loops has these in its frame. */
struct buffers {
    buffer of[2];
};

INLINE buffer *buffer_in(struct buffers *b, int k) { return b ? &b->of[k] : NULL; }

/* One part of each element of a matrix of lines. The strides are in bytes. */
struct numbers {
    const char *at;
    int64_t line, element;
    int type;
    bool negated;
};

INLINE struct numbers numbers_of(const char *at, lb_strides strides, int type, int part)
{
    int size = element_size(type);
    return (struct numbers){at + part * part_size(type), strides.line * size,
                            strides.element * size, part_type(type), false};
}

INLINE struct numbers moved(struct numbers x, int64_t lines, int64_t elements)
{
    x.at += lines * x.line + elements * x.element;
    return x;
}

/* The kernels read doubles if they are `wide`, and otherwise floats. */
INLINE int working_type(bool wide) { return wide ? LB_TYPE_F64 : LB_TYPE_F32; }
INLINE int working_size(bool wide) { return wide ? 8 : 4; }

INLINE bool is_ready(struct numbers x, int64_t stride, bool wide)
{
    return x.type == working_type(wide) && stride == working_size(wide) && !x.negated;
}

INLINE void copy_number(char *to, const char *from, int type, bool wide, bool negated)
{
    union {
        lb_bf16 bf16;
        lb_f16 f16;
        float f32;
        double f64;
    } x;
    memcpy(&x, from, (size_t)part_size(type));
    float single = type == LB_TYPE_BF16  ? lb_f32_from_bf16(x.bf16)
                   : type == LB_TYPE_F16 ? lb_f32_from_f16(x.f16)
                                         : x.f32;
    double value = type == LB_TYPE_F64 ? x.f64 : (double)single;
    if (wide)
        memcpy(to, &(double){negated ? -value : value}, sizeof value);
    else
        memcpy(to, &(float){negated ? -single : single}, sizeof single);
}

INLINE void copy_numbers(char *restrict to, const char *restrict from, int64_t stride, int count,
                         int type, bool wide, bool negated)
{
    for (int64_t i = 0; i < count; i++)
        copy_number(to + i * working_size(wide), from + i * stride, type, wide, negated);
}

/* The parts of complex numbers, and a number that is repeated, have loops of their own, which
   compilers vectorise. */
INLINE void copy_floats(char *restrict to, struct numbers x, int64_t stride, int count, bool wide)
{
    int type = working_type(wide), pair = 2 * working_size(wide);
    if (stride == pair && x.negated)
        copy_numbers(to, x.at, pair, count, type, wide, true);
    else if (stride == pair)
        copy_numbers(to, x.at, pair, count, type, wide, false);
    else if (stride == 0 && !x.negated)
        copy_numbers(to, x.at, 0, count, type, wide, false);
    else if (x.negated)
        copy_numbers(to, x.at, stride, count, type, wide, true);
    else
        copy_numbers(to, x.at, stride, count, type, wide, false);
}

/* Copies `count` numbers that are `stride` bytes apart. */
OUT_OF_LINE void gather(char *to, const struct numbers *from, int64_t stride, int count, bool wide)
{
    struct numbers x = *from;
    bool in_vectors = stride == 2 && count >= 32 && !wide;
    if (x.type == LB_TYPE_F64)
        copy_floats(to, x, stride, count, true);
    else if (x.type == LB_TYPE_F32 && !wide)
        copy_floats(to, x, stride, count, false);
    else if (x.type == LB_TYPE_F32 && stride == 4 && !x.negated)
        copy_numbers(to, x.at, 4, count, LB_TYPE_F32, true, false);
    else if (x.type == LB_TYPE_BF16 && in_vectors)
        lb_f32_from_bf16_array((size_t)count, (const void *)x.at, (void *)to);
    else if (x.type == LB_TYPE_F16 && in_vectors)
        lb_f32_from_f16_array((size_t)count, (const void *)x.at, (void *)to);
    else
        copy_numbers(to, x.at, stride, count, x.type, wide, x.negated);
}

/* The first `count` numbers of the first line, which must fit the buffer. */
INLINE const char *fetch_run(struct numbers x, int count, bool wide, buffer *b)
{
    if (is_ready(x, x.element, wide))
        return x.at;
    gather(b->bytes, &x, x.element, count, wide);
    return b->bytes;
}

/* Rows of numbers, with a column for each line. The stride is in bytes. */
struct tile {
    const char *at;
    int64_t stride;
};

INLINE struct tile fetch_tile(struct numbers x, int lines, int height, bool wide, buffer *b)
{
    if (is_ready(x, x.line, wide))
        return (struct tile){x.at, x.element};
    int64_t stride = (int64_t)lines * working_size(wide);
    for (int i = 0; i < height; i++, x.at += x.element)
        gather(b->bytes + i * stride, &x, x.line, lines, wide);
    return (struct tile){b->bytes, stride};
}

/* The two factors of a pass's terms. */
struct factors {
    struct numbers x, y;
};

INLINE struct factors factors_of(const struct task *t, int part, int number)
{
    pass p = pass_of(t->r.operation, part, number);
    struct factors f = {numbers_of(t->x, t->r.x, t->r.type, p.x_part),
                        numbers_of(t->y, t->r.y, t->r.type, p.y_part)};
    f.y.negated = p.negated;
    return f;
}

/* The same for a run or a tile that is ready to be read. */
struct operands {
    const char *x, *y;
};

INLINE struct operands fetch_runs(struct factors f, int operation, int64_t line, int64_t first,
                                  int count, bool wide, struct buffers *b)
{
    const char *x = fetch_run(moved(f.x, line, first), count, wide, buffer_in(b, 0));
    return (struct operands){
        x,
        reads_y(operation) ? fetch_run(moved(f.y, line, first), count, wide, buffer_in(b, 1)) : x};
}
