/* The kernels of levels 1 and 2, of which there is a set for each type and build. Each runs on one
   thread, in the default floating-point mode. A vector is given by the address of its first entry,
   whatever the sign of its increment. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <lastbit/reduction.h>

#include "runtime/exported.h"

/* Two vectors, and the factors of an operation on their entries. */
struct vectors {
    int64_t n;
    void *x, *y;
    int64_t incx, incy;
    const void *factors;
};

/* A matrix that is stored by columns: in full, as a band or packed. Only the entries (i, j) with
   -above <= i - j <= below are stored, each at the index i + start_of_column(j). */
struct matrix {
    void *at;
    int64_t rows, columns, below, above;
    int64_t step, growth;
    bool hermitian, unit; /* it has the mirror image of what is stored, or ones on its diagonal */
    bool transposed, conjugated; /* what is then done to it */
};

static inline int64_t start_of_column(const struct matrix *a, int64_t j)
{
    return j * a->step + a->growth * (j * (j - 1) / 2);
}

/* y += alpha A x. */
struct matrix_vector {
    struct matrix a;
    const void *x;
    void *y;
    int64_t incx, incy;
    const void *alpha;
};

/* A += alpha u v^T, where u runs down the columns. */
struct outer_product {
    const void *alpha, *u, *v;
    int64_t incu, incv;
};

struct update {
    struct matrix a;
    int rank;
    struct outer_product terms[2];
    bool conjugate_u, conjugate_v;
    bool u_is_second; /* as a factor of the complex multiply-add */
};

typedef void vector_kernel(const struct vectors *v);
typedef void product_kernel(const struct matrix_vector *p);

struct blas_kernels {
    vector_kernel *axpy, *swap;
    vector_kernel *scal, *clear; /* of y alone */
    vector_kernel *rotate;       /* in the real types, by a 2 by 2 matrix, row by row */
    int64_t (*largest)(int64_t n, const void *x, int64_t inc);
    void (*update)(const struct update *u, int64_t first_column, int64_t end);
    /* For full storage. With no workspace it takes all of the columns. With one it takes a panel of
       them or more, and puts there the sums that `add_kept` then adds to y. The workspace has PANEL
       entries for each pair of panels, and starts at a cache line. */
    void (*hermitian)(const struct matrix_vector *p, int64_t first_column, int64_t end, void *kept);
    void (*add_kept)(const struct matrix_vector *p, const void *kept);
    /* For a triangle of up to PANEL rows, in full storage. */
    product_kernel *triangular;
    /* For any matrix. With no alpha, y = A y for a triangle, and x is the same vector. */
    product_kernel *plain;
};

/* A sum of n numbers or products, of contiguous floats or doubles. LB_SUM adds their sizes. */
struct quick_sum {
    int operation;
    bool wide;
    int64_t n;
    const void *x, *y;
};

/* The result, correctly rounded to the numbers' type, or NaN if a quick method cannot be sure. */
typedef double quick_sum_kernel(const struct quick_sum *s);

extern HIDDEN const struct blas_kernels *const lb_blas_kernels[][LB_BUILD_COUNT];
extern HIDDEN quick_sum_kernel *const lb_quick_sums[LB_BUILD_COUNT];

static inline const struct blas_kernels *kernels_for(int type)
{
    return lb_blas_kernels[type - LB_TYPE_F32][lb_chosen_build_()];
}
