/* What device_solves.c needs from a device's library. */
#pragma once

#include "helpers/solve_calls.h"

struct array {
    char *start;
    size_t size, offset; /* in bytes, and in elements */
};

/* Copies both arrays to the device, solves there from their offsets on, and copies b back. `scale`
   is alpha in the type. */
void solve_on_device(const struct type *t, struct call c, const void *scale, struct array a,
                     struct array b);

/* In a function with those parameters, and a `status`. CALL adds the library's own arguments, and A
   and B stand for the arrays. */
#define SOLVE_IN(type, T, CALL, A, B)                                                               \
    if (t == &type_##type) {                                                                        \
        T alpha = *(const T *)scale;                                                                \
        status = c.routine == TRSV   ? CALL(trsv_##type, c.layout, c.uplo, c.trans, c.diag, c.n, A, \
                                            c.lda, B, c.ldb)                                        \
                 : c.routine == TRSM ? CALL(trsm_##type, c.layout, c.side, c.uplo, c.trans,         \
                                            c.diag, c.m, c.n, alpha, A, c.lda, B, c.ldb)            \
                 : c.routine == TRSV_BATCH                                                          \
                     ? CALL(trsv_batch_##type, c.layout, c.uplo, c.trans, c.diag, c.n, A, c.lda,    \
                            c.stride_a, B, c.ldb, c.stride_b, c.count)                              \
                     : CALL(trsm_batch_##type, c.layout, c.side, c.uplo, c.trans, c.diag, c.m,      \
                            c.n, alpha, A, c.lda, c.stride_a, B, c.ldb, c.stride_b, c.count);       \
    }
