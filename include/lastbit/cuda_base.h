/* All of <lastbit/cuda.h> except for the array calls and the named sums. */
#ifndef LASTBIT_CUDA_BASE_H
#define LASTBIT_CUDA_BASE_H

#include <stddef.h>
#include <stdint.h>

#include <lastbit/reduction.h>

/* The same type as cudaStream_t and CUstream. Null is the legacy default stream. */
typedef struct CUstream_st *lb_cuda_stream;

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last failing call failed, in the driver's words if it was the driver. */
LB_API const char *lb_cuda_error(void);

/* lb_reduce on device memory. A long sum takes a workspace from the library's own memory pool, in
   the stream's order. */
LB_API lb_status lb_cuda_reduce(lb_cuda_stream stream, const lb_reduction *reduction, const void *x,
                                const void *y, void *out);

/* clang-format off */

/* The solves of <lastbit/solve.h>, as lb_cuda_trsv_f32 and so on: X(routine, type, parameters). */
#define LB_CUDA_SOLVES_(X, type, T)                                                                \
    X(trsv, type,                                                                                  \
      (lb_cuda_stream stream, int layout, int uplo, int trans, int diag, int64_t n,                \
       const T *a, int64_t lda, T *x, int64_t incx))                                               \
    X(trsm, type,                                                                                  \
      (lb_cuda_stream stream, int layout, int side, int uplo, int trans, int diag, int64_t m,      \
       int64_t n, T alpha, const T *a, int64_t lda, T *b, int64_t ldb))                            \
    X(trsv_batch, type,                                                                            \
      (lb_cuda_stream stream, int layout, int uplo, int trans, int diag, int64_t n,                \
       const T *a, int64_t lda, int64_t stride_a, T *x, int64_t incx, int64_t stride_x,            \
       int64_t count))                                                                             \
    X(trsm_batch, type,                                                                            \
      (lb_cuda_stream stream, int layout, int side, int uplo, int trans, int diag, int64_t m,      \
       int64_t n, T alpha, const T *a, int64_t lda, int64_t stride_a, T *b, int64_t ldb,           \
       int64_t stride_b, int64_t count))

/* clang-format on */

#define LB_CUDA_DECLARE_(routine, type, parameters) \
    LB_API lb_status lb_cuda_##routine##_##type parameters;
LB_SOLVE_TYPES_(LB_CUDA_SOLVES_, LB_CUDA_DECLARE_)

#ifdef __cplusplus
}
#endif

#endif
