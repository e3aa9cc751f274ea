/* What the generated public functions need in order to pass a call on to the right build. */
#pragma once

#include <stddef.h>

#include "runtime/builds.h"

#define LIKELY(condition) __builtin_expect((condition), 1)

enum { LB_MAX_ARRAYS = 4, LB_MAX_LANE_BYTES = 128 };

/* Applies a function to n elements, a whole number of lane values. Inputs come before outputs. */
typedef void lb_loop(size_t n, char *const arrays[]);

struct lb_kernel {
    lb_loop *loops[LB_BUILD_COUNT];
    unsigned char lane_size; /* the bytes in a number of the precision that it computes in */
    unsigned char inputs, outputs;
    unsigned char sizes[LB_MAX_ARRAYS]; /* of each operand's elements */
};

/* An array call: any n, on the chosen back end and threads, in the default floating-point mode. */
void lb_run(const struct lb_kernel *kernel, size_t n, char *const arrays[]);
