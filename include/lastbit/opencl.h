/* liblastbit_opencl: array calls, sums, products and solves on your queue and buffers, with the
   CPU's bits.

   <lastbit/opencl_arrays.h> lists the array calls, such as
   lb_cl_log10_f32_array(queue, n, x, x_offset, out, out_offset, 0, NULL, NULL). Each is the host's
   call, with a buffer and an offset in elements for every pointer.
   <lastbit/opencl_sums.h> lists the sums, such as lb_cl_sum_f32, whose results stay on the device.
   <lastbit/opencl_products.h> lists the products and Cholesky, such as lb_cl_gemm_f32. The failing
   minor of a factorisation stays on the device too, as an int64_t, so no status tells of it.
   <lastbit/opencl_base.h> has the general call, the solves, and the rest of the library.

   A call only enqueues: it copies nothing and waits for nothing. Its last three arguments are those
   of clEnqueueNDRangeKernel, and the queue may be out of order. The first call of a function on a
   device builds that function's program, which is kept for the context. The very first call on a
   device also runs a self-test, on a queue of its own. Calls are safe from several threads. */
#ifndef LASTBIT_OPENCL_H
#define LASTBIT_OPENCL_H

#include <lastbit/opencl_arrays.h>
#include <lastbit/opencl_base.h>
#include <lastbit/opencl_products.h>
#include <lastbit/opencl_sums.h>

#endif
