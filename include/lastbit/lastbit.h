/* lastbit on the host: numerical kernels within one ulp, with the same bits everywhere.

   <lastbit/values.h> lists the one-value calls, such as lb_log10_f32(x). They round to nearest in
   every mode, and expect subnormals to be kept.

   <lastbit/arrays.h> lists the array calls, such as lb_log10_f32_array(n, x, out). They take any
   length and alignment, allocate nothing, and set the floating-point mode themselves. An output
   may be the same array as an input of its type; it must not overlap one otherwise.

   <lastbit/generic.h> has both without the type in the name, such as lb_log10(x) and
   lb_log10_array(n, x, out). These also take C's and C++'s own complex types.

   <lastbit/narrow.h> has the limits, conversions and arithmetic of bf16 and f16, inline.

   <lastbit/sums.h> has sums, means, dot products, norms and softmax, and <lastbit/accumulator.h>
   has exact partial sums.

   <lastbit/solve.h> has the triangular solves, and <lastbit/products.h> has matrix products and
   Cholesky.

   <lastbit/fft.h> has the Fourier transforms.

   <lastbit/request.h> has one general call for all of those on strided tensors, and for attention
   and the layer and RMS norms.

   A NaN result is always the positive quiet NaN. errno and the exception flags mean nothing after
   a call, but none traps on valid arguments. Every call is safe from several threads. */
#ifndef LASTBIT_H
#define LASTBIT_H

#include <lastbit/accumulator.h>
#include <lastbit/arrays.h>
#include <lastbit/fft.h>
#include <lastbit/generic.h>
#include <lastbit/narrow.h>
#include <lastbit/products.h>
#include <lastbit/request.h>
#include <lastbit/selftest.h>
#include <lastbit/solve.h>
#include <lastbit/status.h>
#include <lastbit/sums.h>
#include <lastbit/types.h>
#include <lastbit/values.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "major.minor.patch". */
LB_API const char *lb_version(void);

/* The back end that array calls, sums, products and solves use: "scalar", "avx2", "avx512" or
   "neon". It starts as the one that LASTBIT_BACKEND names if this processor runs that one, and
   otherwise as the fastest.
 */
LB_API const char *lb_backend(void);
LB_API lb_status lb_set_backend(const char *name);

/* The back ends that this processor runs, slowest first; NULL past the last. */
LB_API const char *lb_available_backend(int index);

/* How many threads a large array call, sum, product, trsm, potrf or batch may use, from 1 to
   LB_MAX_THREADS. It starts as LASTBIT_THREADS if that is such a number, and otherwise as 1. */
#define LB_MAX_THREADS 1024
LB_API int lb_threads(void);
LB_API lb_status lb_set_threads(int count);

/* The same for the calling thread alone, such as 1 inside a parallel loop of your own. With 0, it
   follows lb_set_threads again. */
LB_API lb_status lb_set_local_threads(int count);

#ifdef __cplusplus
}
#endif

#endif
