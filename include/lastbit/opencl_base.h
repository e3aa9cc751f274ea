/* All of <lastbit/opencl.h> except for the array calls and the named sums. */
#ifndef LASTBIT_OPENCL_BASE_H
#define LASTBIT_OPENCL_BASE_H

#include <stddef.h>
#include <stdint.h>

#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(CL_HPP_TARGET_OPENCL_VERSION)
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <lastbit/reduction.h>

#define LB_CL_EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last failing call failed, with the driver's code and any build log. */
LB_API const char *lb_cl_error(void);

/* Whether a device can give our bits in f32 and the 16-bit types (`bits` is 32) or in f64 (64). If
   not, the status and lb_cl_error say why, and calls in those types return the same. The device's
   word is not enough: lb_selftest runs there once, and must pass. */
LB_API lb_status lb_cl_supports(cl_device_id device, int bits);

/* For your own kernels: the options that this device needs, and the text of <lastbit/device.h>. */
LB_API const char *lb_cl_build_options(cl_device_id device);
LB_API const char *lb_cl_device_source(void);

/* Drops the programs kept for a context, which hold it alive. No call on it may be in progress. */
LB_API void lb_cl_release(cl_context context);

/* lb_reduce on buffers. A long sum makes a small buffer of its own. */
LB_API lb_status lb_cl_reduce(cl_command_queue queue, const lb_reduction *reduction, cl_mem x,
                              size_t x_offset, cl_mem y, size_t y_offset, cl_mem out,
                              size_t out_offset, LB_CL_EVENTS);

/* clang-format off */

/* The solves of <lastbit/solve.h>, as lb_cl_trsv_f32 and so on: X(routine, type, parameters). */
#define LB_CL_SOLVES_(X, type, T)                                                                  \
    X(trsv, type,                                                                                  \
      (cl_command_queue queue, int layout, int uplo, int trans, int diag, int64_t n,               \
       cl_mem a, size_t a_offset, int64_t lda, cl_mem x, size_t x_offset, int64_t incx,            \
       LB_CL_EVENTS))                                                                              \
    X(trsm, type,                                                                                  \
      (cl_command_queue queue, int layout, int side, int uplo, int trans, int diag, int64_t m,     \
       int64_t n, T alpha, cl_mem a, size_t a_offset, int64_t lda,                                 \
       cl_mem b, size_t b_offset, int64_t ldb, LB_CL_EVENTS))                                      \
    X(trsv_batch, type,                                                                            \
      (cl_command_queue queue, int layout, int uplo, int trans, int diag, int64_t n,               \
       cl_mem a, size_t a_offset, int64_t lda, int64_t stride_a,                                   \
       cl_mem x, size_t x_offset, int64_t incx, int64_t stride_x, int64_t count, LB_CL_EVENTS))    \
    X(trsm_batch, type,                                                                            \
      (cl_command_queue queue, int layout, int side, int uplo, int trans, int diag, int64_t m,     \
       int64_t n, T alpha, cl_mem a, size_t a_offset, int64_t lda, int64_t stride_a,               \
       cl_mem b, size_t b_offset, int64_t ldb, int64_t stride_b, int64_t count, LB_CL_EVENTS))

/* clang-format on */

#define LB_CL_DECLARE_(routine, type, parameters) \
    LB_API lb_status lb_cl_##routine##_##type parameters;
LB_SOLVE_TYPES_(LB_CL_SOLVES_, LB_CL_DECLARE_)

#ifdef __cplusplus
}
#endif

#endif
