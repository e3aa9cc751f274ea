/* NumPy's inner loop over one of our array calls. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_OPERANDS = 4 };

/* The floating-point format of each part of an operand; INTEGER has no special values. */
enum format { INTEGER, BF16, F16, F32, F64 };

/* Where a function's warnings come from. An infinity from finite arguments is an overflow, unless
   the function has a pole there. */
enum warnings {
    PROCESSOR, /* it is one IEEE operation, so the flags are true, from threads too */
    OVERFLOWS,
    POLES,         /* it cannot overflow */
    POLE_AT_FIRST, /* where that argument is zero */
    POLE_AT_SECOND,
    POLES_UP_TO_ZERO, /* and it overflows only at a positive argument */
};

/* When a function's tiny results, the zeros and subnormals, are exact. Any other tiny result from
   finite arguments is an underflow. */
enum tiny_results {
    ALWAYS_EXACT,
    EXACT_IF_ZERO, /* as with sin(0) and log(1) */
    /* For the rest, a zero is exact if the first or second argument is zero. */
    OTHERWISE_INEXACT,
    /* For these, a tiny result is also exact if the named formula gives it without rounding. */
    CONVERSION,
    PRODUCT,
    PRODUCT_AND_SUM,
    QUOTIENT,
    RECIPROCAL,
    POWER,
    POWER_OF_TWO,
    SCALING,
    HYPOTENUSE,
    POLAR,
};

/* The operations that are one of C's operators on f32 or f64, or on each part of such a pair. */
enum arithmetic { NOT_ARITHMETIC, ADD, SUB, MUL, DIV };

struct operands {
    int count, size, parts;
    enum format format;
};

typedef void array_call(size_t n, char *const arrays[]);

struct loop {
    array_call *call;
    struct operands in, out;           /* with the type of the first of each */
    struct operands last_in, last_out; /* whose types may differ from those */
    enum warnings warnings;
    enum tiny_results tiny;
    enum arithmetic arithmetic;
    bool gives_bool;  /* the call gives int, and NumPy wants a byte */
    const char *name; /* what stands between lb_ and _array */
    array_call *one;  /* the same for n = 1, by the one-value call if there is one */
};

static inline const struct operands *kind_of(const struct loop *loop, int k)
{
    if (k < loop->in.count)
        return k ? &loop->last_in : &loop->in;
    return k > loop->in.count ? &loop->last_out : &loop->out;
}

/* Whether an element's input is the previous one's result, as in reduce and accumulate. */
static inline bool feeds_back(const char *in, intptr_t in_stride, const char *out,
                              intptr_t out_stride)
{
    return in_stride == out_stride && (intptr_t)out - (intptr_t)in == in_stride;
}

/* A PyUFuncGenericFunction, whose data is a struct loop. */
void run_loop(char **arguments, const intptr_t *dimensions, const intptr_t *strides, void *data);

/* The loop with this name, which need not end in a zero byte, or NULL. */
const struct loop *loop_named(const char *name, size_t length);
