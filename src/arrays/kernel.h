/* What the entry points, the dispatcher and the compiled back ends know of each other. */
#pragma once

#include <stddef.h>

#include "runtime/builds.h"

enum { LB_MAX_ARRAYS = 4, LB_MAX_LANE_BYTES = 128 };

/* Applies a function to n elements, a whole number of lane values. Inputs come before outputs. */
typedef void lb_loop(size_t n, char *const arrays[]);

/* A loop works on a copy, so that the compiler knows that no store changes the pointers. */
struct lb_arrays {
    char *at[LB_MAX_ARRAYS];
};

static inline struct lb_arrays lb_copy_of(char *const p[])
{
    return (struct lb_arrays){{p[0], p[1], p[2], p[3]}};
}

/* The name of a function's loop or one-value call in the build that is being compiled. */
#define LB_JOIN(a, b, c) a##b##c
#define LB_JOIN_EXPANDED(a, b, c) LB_JOIN(a, b, c)
#define LB_BUILT(symbol, role) LB_JOIN_EXPANDED(symbol, role, LB_BUILD)

struct lb_kernel {
    lb_loop *loops[LB_BUILD_COUNT];
    unsigned char scalar_size; /* of the precision that it computes in */
    unsigned char inputs, outputs;
    unsigned char input_size, output_size;
};

/* An array call: any n, on the chosen back end and threads, in the default floating-point mode. */
void lb_run(const struct lb_kernel *kernel, size_t n, char *const arrays[]);
