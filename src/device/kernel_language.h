/* The words in which the libraries' own kernels differ between OpenCL and CUDA. */
#pragma once

#ifdef LB_OPENCL
#define LB_KERNEL_OF(threads, name) \
    __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void name
#define LB_GLOBAL __global
#define LB_LOCAL __local
#define LB_SHARED __local
#define LB_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define LB_GLOBAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define LB_ATOMIC_ADD atomic_add
#define LB_ATOMIC_OR atomic_or
#define LB_THREAD ((int)get_local_id(0))
#define LB_GROUP ((lb_i64)get_group_id(0))
#else
#define LB_KERNEL_OF(threads, name) static __global__ void __launch_bounds__(threads) name
#define LB_GLOBAL
#define LB_LOCAL
#define LB_SHARED __shared__
#define LB_BARRIER __syncthreads()
#define LB_GLOBAL_BARRIER __syncthreads()
#define LB_ATOMIC_ADD atomicAdd
#define LB_ATOMIC_OR atomicOr
#define LB_THREAD ((int)threadIdx.x)
#define LB_GROUP ((lb_i64)blockIdx.x)
#endif

/* More would lengthen the build on first use. */
#define LB_UNROLL_2 _Pragma("unroll 2")
#define LB_UNROLL_4 _Pragma("unroll 4")
