/* The words in which the libraries' own kernels differ between OpenCL and CUDA.

   LB_KERNEL_WITH also says how many groups a multiprocessor should have the registers for.

   A warp is LB_WARP neighbouring threads. LB_SHUFFLE replaces x by that of the warp's thread
   `lane`, and LB_VOTE replaces a flag by whether any thread of the warp has it set. Every thread of
   the group must reach them together, since OpenCL goes through a board in local memory, which has
   one value of x's type for each thread. A vote's board is of ints.

   LB_STORE writes 8 or 16 aligned bytes of global memory at once. nvcc splits an assignment if it
   can share the last piece with another path.

   LB_ROOM_PARAMETER ends the parameters of a kernel whose launch gives it local memory, and LB_ROOM
   then declares an array there. */
#pragma once

#define LB_WARP 32

#ifdef LB_OPENCL
/* The header turns this off inside its own functions alone, which leaves the kernels' bodies. */
#pragma OPENCL FP_CONTRACT OFF

#define LB_KERNEL_OF(threads, name) \
    __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void name
#define LB_KERNEL_WITH(threads, groups, name) LB_KERNEL_OF(threads, name)
#define LB_GLOBAL __global
#define LB_LOCAL __local
#define LB_SHARED __local
#define LB_ROOM_PARAMETER , __local uint4 *lb_room
#define LB_ROOM(type, name) __local type *name = (__local type *)lb_room
#define LB_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define LB_GLOBAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define LB_STORE(to, x) (*(to) = (x))
#define LB_ATOMIC_ADD atomic_add
#define LB_ATOMIC_OR atomic_or
#define LB_ATOMIC_EXCHANGE atomic_xchg
#define LB_THREAD ((int)get_local_id(0))
#define LB_GROUP ((lb_i64)get_group_id(0))
#define LB_GROUP_Y ((lb_i64)get_group_id(1))
#define LB_GROUP_Z ((lb_i64)get_group_id(2))

#define LB_SHUFFLE(x, lane, board)                      \
    do {                                                \
        (board)[LB_THREAD] = (x);                       \
        LB_BARRIER;                                     \
        (x) = (board)[(LB_THREAD & -LB_WARP) + (lane)]; \
        LB_BARRIER;                                     \
    } while (0)

#define LB_VOTE(flag, board)                             \
    do {                                                 \
        (board)[LB_THREAD] = 0;                          \
        LB_BARRIER;                                      \
        if (flag)                                        \
            atomic_or((board) + LB_THREAD / LB_WARP, 1); \
        LB_BARRIER;                                      \
        (flag) = (board)[LB_THREAD / LB_WARP];           \
        LB_BARRIER;                                      \
    } while (0)

/* OpenCL does not promise that a group sees what another writes, or that it ever runs beside it. */
#define LB_GROUPS_CAN_WAIT 0

/* Unrolling a long body would lengthen the build on first use. */
#define LB_UNROLL_LONG _Pragma("unroll 1")
#else
#include <type_traits>

#define LB_KERNEL_OF(threads, name) static __global__ void __launch_bounds__(threads) name
#define LB_KERNEL_WITH(threads, groups, name) \
    static __global__ void __launch_bounds__(threads, groups) name
#define LB_GLOBAL
#define LB_LOCAL
#define LB_SHARED __shared__
#define LB_ROOM_PARAMETER
#define LB_ROOM(type, name)            \
    extern __shared__ uint4 lb_room[]; \
    type *name = reinterpret_cast<type *>(lb_room)
#define LB_BARRIER __syncthreads()
#define LB_GLOBAL_BARRIER __syncthreads()
#define LB_ATOMIC_ADD atomicAdd
#define LB_ATOMIC_OR atomicOr
#define LB_ATOMIC_EXCHANGE atomicExch
#define LB_THREAD ((int)threadIdx.x)
#define LB_GROUP ((lb_i64)blockIdx.x)
#define LB_GROUP_Y ((lb_i64)blockIdx.y)
#define LB_GROUP_Z ((lb_i64)blockIdx.z)

template <class T> static __device__ __forceinline__ void lb_shuffle(T &x, int lane)
{
    unsigned words[sizeof x / 4];
    memcpy(words, &x, sizeof x);
    for (unsigned &word : words)
        word = __shfl_sync(~0U, word, lane);
    memcpy(&x, words, sizeof x);
}

template <class T> static __device__ __forceinline__ void lb_store(T *to, const T &x)
{
    std::conditional_t<sizeof x == 16, uint4, uint2> words;
    memcpy(&words, &x, sizeof x);
    __stwb(reinterpret_cast<decltype(words) *>(to), words);
}

#define LB_STORE lb_store
#define LB_SHUFFLE(x, lane, board) ((void)(board), lb_shuffle(x, lane))
#define LB_VOTE(flag, board) ((void)(board), (flag) = __any_sync(~0U, flag))
#define LB_GROUPS_CAN_WAIT 1
#define LB_UNROLL_LONG _Pragma("unroll")
#endif

/* More would lengthen the build on first use. */
#define LB_UNROLL_2 _Pragma("unroll 2")
#define LB_UNROLL_4 _Pragma("unroll 4")
