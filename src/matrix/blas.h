/* The arguments of a call in the manner of CBLAS or LAPACKE. Each family checks them, and turns
   them into its problem. That is inline, since a small call takes less time than passing them on
   would. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "lanes/inline.h"
#include "operations/problem.h"

#include "matrix/options.h"

/* The offset is into an OpenCL buffer. A vector's increment is its leading dimension. */
struct blas_array {
    void *data;
    int64_t offset, ld, stride;
};

/* x and y take the places of b and c, and so do potrf's minors that of c. */
struct blas {
    int type, layout, side, uplo, trans, transb, diag;
    bool is_vector;
    enum { FULL, PACKED, BANDED } storage;
    int64_t m, n, k, count;
    const void *alpha, *beta;
    struct blas_array a, b, c;
};

INLINE struct strided matrix_of(const char *name, int type, struct blas_array a, bool by_rows)
{
    return (struct strided){
        name, a.data, type, a.offset, {by_rows ? a.ld : 1, by_rows ? 1 : a.ld}, a.stride};
}

/* A matrix of one column. With a negative increment, BLAS passes the lowest address, which is the
   last entry's. */
INLINE struct strided vector_of(const char *name, int type, struct blas_array x, int64_t length)
{
    const int64_t first = x.ld < 0 && length > 0 ? x.offset - (length - 1) * x.ld : x.offset;
    return (struct strided){name, x.data, type, first, {x.ld, 1}, x.stride};
}

/* BLAS gives the factors 0 and 1 meanings of their own. */
enum scaling { BY_ONE, BY_FACTOR, BY_ZERO };

/* This looks at the bits, since the caller's floating-point mode may read a subnormal as zero. */
INLINE enum scaling scaling_by(const void *factor, int type)
{
    uint32_t narrow[2] = {0};
    uint64_t wide[2] = {0};
    if (type == LB_TYPE_F32 || type == LB_TYPE_CF32)
        type == LB_TYPE_F32 ? memcpy(narrow, factor, 4) : memcpy(narrow, factor, 8);
    else
        type == LB_TYPE_F64 ? memcpy(wide, factor, 8) : memcpy(wide, factor, 16);
    if (narrow[1] << 1 || wide[1] << 1)
        return BY_FACTOR;
    if (narrow[0] == 0x3f800000 || wide[0] == 0x3ff0000000000000)
        return BY_ONE;
    return narrow[0] << 1 || wide[0] << 1 ? BY_FACTOR : BY_ZERO;
}

/* The factor itself, or 1 if it is null. */
INLINE const void *or_one(const void *factor, int type)
{
    static const lb_cf32 narrow = {1, 0};
    static const lb_cf64 wide = {1, 0};
    return factor                                        ? factor
           : type == LB_TYPE_F32 || type == LB_TYPE_CF32 ? (const void *)&narrow
                                                         : &wide;
}
