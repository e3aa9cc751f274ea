#include "cuda/launches.h"

#include <algorithm>
#include <climits>

static thread_local const char *message = "";

const char *lb_cuda_error(void) { return message; }

lb_status lb_cuda_noted(lb_status status)
{
    if (status)
        message = lb_status_message(status);
    return status;
}

static lb_status checked(cudaError_t code)
{
    if (code == cudaSuccess)
        return LB_SUCCESS;
    message = cudaGetErrorString(code);
    return LB_DRIVER_ERROR;
}

lb_status lb_cuda_allocate(lb_cuda_stream stream, size_t size, void **memory)
{
    return checked(cudaMallocAsync(memory, size, stream));
}

lb_status lb_cuda_free(lb_cuda_stream stream, void *memory)
{
    return checked(cudaFreeAsync(memory, stream));
}

/* Unlike cudaGetLastError after <<< >>>, this gives the status of this launch alone. A count that
   no grid takes becomes one that the driver refuses. */
lb_status lb_cuda_launch(lb_cuda_stream stream, const void *kernel, size_t blocks, unsigned threads,
                         void *arguments[])
{
    auto grid = static_cast<unsigned>(std::min<size_t>(blocks, UINT_MAX));
    return checked(cudaLaunchKernel(kernel, grid, threads, arguments, 0, stream));
}
