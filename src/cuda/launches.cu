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

lb_status lb_cuda_checked(int code)
{
    if (code == cudaSuccess)
        return LB_SUCCESS;
    message = cudaGetErrorString(static_cast<cudaError_t>(code));
    return LB_DRIVER_ERROR;
}

/* Unlike cudaGetLastError after <<< >>>, this gives the status of this launch alone. A count that
   no grid takes becomes one that the driver refuses. */
lb_status lb_cuda_launch(lb_cuda_stream stream, const void *kernel, struct grid grid,
                         void *arguments[])
{
    auto along = [&](int axis) { return unsigned(std::min<size_t>(grid.blocks[axis], UINT_MAX)); };
    return lb_cuda_checked(cudaLaunchKernel(kernel, dim3(along(0), along(1), along(2)),
                                            grid.threads, arguments, grid.room, stream));
}
