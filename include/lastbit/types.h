/* The types and constants that the host and device headers share. */
#ifndef LASTBIT_TYPES_H
#define LASTBIT_TYPES_H

#if !defined(__OPENCL_VERSION__) && !defined(__OPENCL_C_VERSION__)
#define LB_HAS_F64 1
#elif defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#define LB_OPENCL 1
#define LB_HAS_F64 1
#else
#define LB_OPENCL 1
#define LB_HAS_F64 0
#endif

/* bfloat16: the upper half of an f32. */
typedef struct lb_bf16 {
    unsigned short bits;
} lb_bf16;

/* float16: IEEE 754's binary16. */
typedef struct lb_f16 {
    unsigned short bits;
} lb_f16;

/* The 8-bit floats of the Open Compute Project. */
typedef struct lb_e4m3 {
    unsigned char bits;
} lb_e4m3;

typedef struct lb_e5m2 {
    unsigned char bits;
} lb_e5m2;

/* int64_t, without <stdint.h>. */
#if defined(LB_OPENCL) || defined(__CUDACC_RTC__)
typedef long lb_i64;
typedef unsigned long lb_u64_;
#else
typedef __INT64_TYPE__ lb_i64;
typedef __UINT64_TYPE__ lb_u64_;
#endif

/* Complex values, laid out as C's, C++'s and NumPy's. */
typedef struct lb_cf32 {
    float re, im;
} lb_cf32;

#if LB_HAS_F64
typedef struct lb_cf64 {
    double re, im;
} lb_cf64;
#endif

/* The options of a product or a solve, with CBLAS's values. */
enum { LB_ROW_MAJOR = 101, LB_COL_MAJOR = 102 };
enum { LB_NO_TRANS = 111, LB_TRANS = 112, LB_CONJ_TRANS = 113, LB_CONJ_NO_TRANS = 114 };
enum { LB_UPPER = 121, LB_LOWER = 122 };
enum { LB_NON_UNIT = 131, LB_UNIT = 132 };
enum { LB_LEFT = 141, LB_RIGHT = 142 };

#define LB_SOLVE_TYPES_(X, Y) \
    X(Y, f32, float) X(Y, f64, double) X(Y, cf32, lb_cf32) X(Y, cf64, lb_cf64)

#if defined(LB_OPENCL) || defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || \
    defined(__SYCL_DEVICE_ONLY__)
#define LB_DEVICE_PASS_ 1
#define LB_API
#elif defined(_WIN32)
#define LB_DEVICE_PASS_ 0
#define LB_API
#else
#define LB_DEVICE_PASS_ 0
#define LB_API __attribute__((visibility("default")))
#endif

#if defined(__CUDACC__)
#define LB_BOTH_SIDES_ __host__ __device__
#elif defined(__HIP__)
#define LB_BOTH_SIDES_ __attribute__((host, device))
#else
#define LB_BOTH_SIDES_
#endif

/* One-value calls can be made from both sides of a CUDA or HIP program. */
#define LB_VALUE_API LB_API LB_BOTH_SIDES_

/* The platforms on which the libraries have the symbols of the vector function ABI. */
#if defined(__ELF__) && (defined(__x86_64__) || defined(__aarch64__))
#define LB_HAS_VECTOR_ABI 1
#else
#define LB_HAS_VECTOR_ABI 0
#endif

/* With these marks, GCC may turn a loop of one-value calls into calls of their vector forms, which
   have the same bits. The second is for a function with an integer argument. Define
   LB_NO_VECTOR_CALLS to leave the marks out. */
#if LB_HAS_VECTOR_ABI && __GNUC__ >= 9 && !defined(__clang__) && !defined(__CUDACC__) && \
    !defined(__NVCOMPILER) && !defined(__ARM_FEATURE_SVE) && !defined(LB_NO_VECTOR_CALLS)
#define LB_VECTOR_ __attribute__((__const__, __nothrow__, __simd__("notinbranch")))
#else
#define LB_VECTOR_
#endif

#if defined(__x86_64__)
#define LB_MIXED_VECTOR_ LB_VECTOR_
#else
#define LB_MIXED_VECTOR_
#endif

#ifdef __cplusplus
#define LB_EXTERN_C_ extern "C"
#else
#define LB_EXTERN_C_
#endif

#endif
