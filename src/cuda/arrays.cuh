/* The kernel and the launch of every array call. Call is one of the types of elements.hpp. */
#pragma once

#include "cuda/launches.h"
#include "cuda/packs.h"

constexpr unsigned block = 256;

template <class Call, class... T>
static __global__ void __launch_bounds__(block) lb_array_kernel(size_t n, T *...arrays)
{
    apply<Call>(size_t{blockIdx.x} * block + threadIdx.x, n, arrays...);
}

template <class Call, class... T>
static lb_status launch(lb_cuda_stream stream, size_t n, T *...arrays)
{
    if (n == 0)
        return LB_SUCCESS;
    if ((!arrays || ...))
        return lb_cuda_noted(LB_BAD_BUFFER);
    void *arguments[] = {&n, &arrays...};
    return lb_cuda_launch(stream, reinterpret_cast<const void *>(lb_array_kernel<Call, T...>),
                          (n - 1) / (pack_length<T...> * block) + 1, block, arguments);
}
