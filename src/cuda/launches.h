/* What the C and CUDA halves of the library share. */
#pragma once

#include <stdbool.h>

#include <lastbit/cuda.h>

#include "device/arguments.h"

#ifdef __cplusplus
extern "C" {
#endif

struct grid {
    size_t blocks[GRID_AXES];
    unsigned threads;
    size_t room; /* the bytes of dynamic shared memory */
};

/* These set the message of lb_cuda_error if there is a failure, and return the status. `code` is a
   cudaError_t. */
lb_status lb_cuda_noted(lb_status status);
lb_status lb_cuda_checked(int code);
lb_status lb_cuda_launch(lb_cuda_stream stream, const void *kernel, struct grid grid,
                         void *arguments[]);

/* Workspaces come and go in the stream's order, so these do not wait, and a graph can capture them.
   Each byte starts as `fill`, unless that is UNFILLED. A null workspace may be freed. */
lb_status lb_cuda_allocate(lb_cuda_stream stream, size_t size, int fill, void **memory);
lb_status lb_cuda_free(lb_cuda_stream stream, void *memory, lb_status so_far);

/* A workspace that a call can do without. It is null if there is no memory, and while a graph is
   being captured, since a graph that allocates cannot be cloned or nested. */
void *lb_cuda_spare(lb_cuda_stream stream, size_t size, int fill);

#ifdef __cplusplus
}
#endif
