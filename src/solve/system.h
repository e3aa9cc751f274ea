/* A triangular system as the kernels see it. Every option has been folded into the addressing, so
   the system is L x = b with L lower triangular, and unknown i is the i-th to be solved. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lastbit/lastbit.h>

#include "lanes/inline.h"
#include "solve/options.h"

/* L is stored in lines, which are either its rows or its columns. Entry e of line k is the element
   a[k step + growth k (k - 1) / 2 + direction e]. The growth is 0 except in packed storage, where
   each line is one entry longer or shorter than the one before. The direction is 1 or -1. */
struct triangle {
    const void *a;
    int64_t n;
    int64_t band; /* L(i, j) exists for 0 <= i - j <= band */
    int64_t step, growth;
    int direction;
    bool by_rows, conjugated, unit;
};

/* The right-hand sides. Entry i of number r is the element b[i inc + r stride]. */
struct rhs {
    void *b;
    int64_t inc, stride, count;
    const void *alpha; /* NULL for 1 */
};

/* The systems of a batch. The strides lead from one member to the next, in elements. */
struct members {
    int64_t count, stride_a, stride_b;
};
