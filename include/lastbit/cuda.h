/* liblastbit_cuda: array calls, sums, products and solves on your stream and device memory, with
   the CPU's bits.

   <lastbit/cuda_arrays.h> lists the array calls, such as lb_cuda_log10_f32_array(stream, n, x,
   out). Each is the host's call after a stream, which must belong to the current device.
   <lastbit/cuda_sums.h> lists the sums, such as lb_cuda_sum_f32, whose results stay on the device.
   <lastbit/cuda_products.h> lists the products and Cholesky, such as lb_cuda_gemm_f32. The failing
   minor of a factorisation stays on the device too, as an int64_t, so no status tells of it.
   <lastbit/cuda_base.h> has the general call, the solves, and the rest of the library.

   A call only adds work to the stream: it copies nothing and waits for nothing, so a graph can
   capture it. Calls are safe from several threads. This header needs none of CUDA's, and suits C.
 */
#ifndef LASTBIT_CUDA_H
#define LASTBIT_CUDA_H

#include <lastbit/cuda_arrays.h>
#include <lastbit/cuda_base.h>
#include <lastbit/cuda_products.h>
#include <lastbit/cuda_sums.h>

#endif
