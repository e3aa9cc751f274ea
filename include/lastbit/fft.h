/* Discrete Fourier transforms of one length, from a plan that the caller keeps. lb_compute runs the
   same transforms on strided batches, with the same bits. docs/fft.md has the rest. */
#ifndef LASTBIT_FFT_H
#define LASTBIT_FFT_H

#include <lastbit/request.h>

typedef struct lb_fft_plan lb_fft_plan;

/* The operation is LB_FFT, LB_RFFT or LB_IRFFT, and the type is that of x. n is from 1 to 2^30, and
   for the last two it counts the real numbers. On a failure, *plan becomes NULL. */
LB_EXTERN_C_ LB_API lb_status lb_fft_create(lb_fft_plan **plan, int operation, int type, lb_i64 n);

/* Transforms the dense array x into y, which may start where x does. `flag` is the operation's
   attribute `inverse` or `conjugate`, and a scale of 0 means 1. Threads may share a plan. */
LB_EXTERN_C_ LB_API lb_status lb_fft_run(const lb_fft_plan *plan, const void *x, void *y, int flag,
                                         double scale);

/* It takes NULL too. */
LB_EXTERN_C_ LB_API void lb_fft_destroy(lb_fft_plan *plan);

#endif
