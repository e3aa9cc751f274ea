/* Checks a call's CBLAS arguments, and turns them into the system that system.h describes. The CPU,
   OpenCL and CUDA share this. It is inline because a small solve takes less time than passing so
   many arguments on would. */
#pragma once

#include "matrix/scaling.h"
#include "solve/system.h"

enum storage { FULL, PACKED, BANDED };

/* The arguments of a call. This file only compares a and b with null, so they may point to a
   device's memory. A vector is a matrix of one column, whose increment is kept in ldb. */
struct request {
    options o;
    bool is_vector;
    enum storage storage;
    int64_t m, n, k;
    const void *a;
    int64_t lda;
    void *b;
    int64_t ldb;
    struct members batch;
    enum scaling scaling;
    const void *alpha;
    int64_t element_size;
};

INLINE bool is_empty(const struct request *r) { return r->m < 1 || r->n < 1 || r->batch.count < 1; }
INLINE int64_t order_of(const struct request *r) { return r->o.side == LB_LEFT ? r->m : r->n; }

/* B is stored as lines, which are its rows or its columns. These give their number and length. */
INLINE int64_t lines_of(const struct request *r)
{
    return r->o.layout == LB_ROW_MAJOR ? r->m : r->n;
}
INLINE int64_t length_of(const struct request *r)
{
    return r->o.layout == LB_ROW_MAJOR ? r->n : r->m;
}

/* A may be null if it is never read. */
INLINE lb_status check_matrix(const struct request *r)
{
    bool missing = !r->a && !is_empty(r) && r->scaling != BY_ZERO;
    if (r->storage == FULL)
        return check_full_matrix(order_of(r), missing, r->lda);
    return r->k < 0                                 ? LB_BAD_K
           : missing                                ? LB_BAD_A
           : r->storage == BANDED && r->lda <= r->k ? LB_BAD_LDA
                                                    : LB_SUCCESS;
}

INLINE lb_status check_request(const struct request *r)
{
    bool needed = !is_empty(r);
    lb_status status = LB_SUCCESS;
    if (r->is_vector) {
        status = check_vector(r->o, r->m, check_matrix(r), needed && !r->b, r->ldb);
    } else {
        status = check_options(r->o);
        status = status ? status : r->m < 0 ? LB_BAD_M : r->n < 0 ? LB_BAD_N : check_matrix(r);
        status = status                                ? status
                 : needed && !r->b                     ? LB_BAD_B
                 : r->ldb < length_of(r) || r->ldb < 1 ? LB_BAD_LDB
                                                       : LB_SUCCESS;
    }
    if (!status && needed && r->batch.count > 1 && r->batch.stride_b == 0)
        return r->is_vector ? LB_BAD_STRIDE_X : LB_BAD_STRIDE_B;
    return status ? status : r->batch.count < 0 ? LB_BAD_COUNT : LB_SUCCESS;
}

/* triangle_of and rhs_of leave the pointer in their result null. It belongs `first` elements after
   the pointer that the caller passed. */

INLINE struct triangle triangle_of(const struct request *r, int64_t *first)
{
    int64_t last = order_of(r) - 1;
    bool lower = is_stored_lower(r->o);
    struct triangle l = {.n = last + 1,
                         .band = last,
                         .step = r->lda,
                         .direction = 1,
                         .by_rows = is_by_rows(r->o),
                         .conjugated = is_conjugated(r->o),
                         .unit = r->o.diag == LB_UNIT};
    *first = 0;
    if (r->storage == PACKED) {
        l.step = lower ? last : 1;
        l.growth = lower ? -1 : 1;
    } else if (r->storage == BANDED) {
        l.band = r->k < last ? r->k : last;
        l.step = r->lda - 1;
        *first = lower ? 0 : r->k;
    }
    if (is_backwards(r->o)) {
        *first += last * l.step + l.growth * (last * (last - 1) / 2) + last;
        l.step = -(l.step + l.growth * (last - 1));
        l.direction = -1;
    }
    return l;
}

/* With a negative increment, BLAS passes the lowest address, which is the last entry's. */
INLINE struct rhs rhs_of(const struct request *r, int64_t *first)
{
    bool left = r->o.side == LB_LEFT;
    bool along_lines = !r->is_vector && left != (r->o.layout == LB_ROW_MAJOR);
    struct rhs b = {.inc = along_lines ? 1 : r->ldb,
                    .stride = along_lines ? r->ldb : 1,
                    .count = left ? r->n : r->m,
                    .alpha = r->scaling == BY_FACTOR ? r->alpha : NULL};
    b.inc = is_backwards(r->o) ? -b.inc : b.inc;
    *first = b.inc < 0 ? -(order_of(r) - 1) * b.inc : 0;
    return b;
}

/* These initialise each routine's request from its parameters, as the public headers name them. */
#define VECTOR_REQUEST(type, storage, k, lda, ...)                                     \
    {                                                                                  \
        {layout, LB_LEFT, uplo, trans, diag}, true, storage, n, 1, k, a, lda, x, incx, \
            {__VA_ARGS__}, BY_ONE, NULL, SIZE_##type                                   \
    }
#define MATRIX_REQUEST(type, ...)                                                               \
    {                                                                                           \
        {layout, side, uplo, trans, diag}, false, FULL, m, n, 0, a, lda, b, ldb, {__VA_ARGS__}, \
            scaling_by(&alpha, SIZE_##type, PART_##type), &alpha, SIZE_##type                   \
    }

#define REQUEST_trsv(type) VECTOR_REQUEST(type, FULL, 0, lda, 1, 0, 0)
#define REQUEST_tpsv(type) VECTOR_REQUEST(type, PACKED, 0, 0, 1, 0, 0)
#define REQUEST_tbsv(type) VECTOR_REQUEST(type, BANDED, k, lda, 1, 0, 0)
#define REQUEST_trsm(type) MATRIX_REQUEST(type, 1, 0, 0)
#define REQUEST_trsv_batch(type) VECTOR_REQUEST(type, FULL, 0, lda, count, stride_a, stride_x)
#define REQUEST_trsm_batch(type) MATRIX_REQUEST(type, count, stride_a, stride_b)
