/* What the C and CUDA halves of the library share. */
#pragma once

#include <stdbool.h>

#include <lastbit/cuda.h>

#include "device/launcher.h"
#include "device/sum_launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These set the message of lb_cuda_error if there is a failure, and return the status. */
lb_status lb_cuda_noted(lb_status status);
lb_status lb_cuda_launch(lb_cuda_stream stream, const void *kernel, size_t blocks, unsigned threads,
                         void *arguments[]);

/* These happen in the stream's order, so they do not wait, and a graph can capture them. */
lb_status lb_cuda_allocate(lb_cuda_stream stream, size_t size, void **memory);
lb_status lb_cuda_free(lb_cuda_stream stream, void *memory);

const void *lb_sum_kernel(bool softmax, bool wide);
const void *lb_solve_kernel(int type, enum kernel kernel);
const void *lb_product_kernel(int type, enum kernel kernel);

/* The calls under the generated products and factorisations. */
struct product_request;
struct factor_request;
lb_status lb_cuda_multiply(lb_cuda_stream stream, const struct product_request *r);
lb_status lb_cuda_factor(lb_cuda_stream stream, const struct factor_request *r);

#ifdef __cplusplus
}
#endif
