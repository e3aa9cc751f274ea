/* What liblastbit_cuda exports for the Python package alone, which checks that the two are of one
   version. Names that end in an underscore are private. */
#pragma once

#include <lastbit/cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Element (i, j) of an operand is at[i row + j step]. `step` is 1, or 0 for an input. If `at` is
   null, every element of an input is the one whose bytes start `number`. */
struct operand {
    void *at;
    lb_i64 row;
    int step;
    unsigned char number[16];
};

/* The array call whose name stands between lb_cuda_ and _array, on rows of elements. If there are
   several rows and it cannot take them, it does nothing and returns LB_BAD_X. */
LB_API lb_status lb_cuda_map_(lb_cuda_stream stream, const char *name, size_t rows, size_t columns,
                              const struct operand operands[]);

#ifdef __cplusplus
}
#endif
