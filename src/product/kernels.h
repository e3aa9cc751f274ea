/* The CPU's kernels for products, of which there is a set for each type of input and build. Each
   takes a whole batch, on one thread and in the default floating-point mode. */
#pragma once

#include "matrix/workspace.h"
#include "product/product.h"

/* The most rows that the thin kernel takes, if they are real. A complex row counts as two. */
#define THIN 8

/* thin.c multiplies a few rows by a matrix where it lies, and needs no workspace. It takes any
   number of rows in that way. It does not look at `subtracts`. B must be GENERAL, and have a stride
   of 1 unless k is 0. */
typedef void thin_kernel(const struct product *p);

/* direct.c has a kernel of the same type for a general product of f32 or wider, with 0 < k <=
   PANEL, in a build that has SIMD lanes. The rows of C must be contiguous, and so must those of B
   unless m is 1, or n is at most THIN and k at most TALL_TERMS times n. */
#define TALL_TERMS 5

/* blocked.c takes any product with k > 0 in which C's rows are contiguous, and A and B each have a
   stride of 1. A triangular factor must be A, and then C may lie by columns too. */
struct blocked_kernel {
    int64_t rows, columns; /* of the microkernel's tile */
    size_t (*workspace_size)(const struct product *p);
    void (*multiply)(const struct product *p, void *workspace);
};

/* The blocked kernel for a type such as LB_TYPE_F32, in the build that is in use. */
const struct blocked_kernel *lb_blocked_kernel(int type);

/* Computes a product that has entries and needs no checks, and leaves *p in any state. If there is
   no memory for a workspace, it does without. This is exported for liblastbit_blas, but private. */
LB_API void lb_multiply_(struct product *p);
