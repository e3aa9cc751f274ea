/* How BLAS passes a vector, and how an operation on each entry is run. */
#pragma once

#include "blas/kernels.h"
#include "lanes/inline.h"
#include "runtime/fp_mode.h"
#include "sums/terms.h"

/* With a negative increment, BLAS passes the lowest address, which is the last entry's. */
#define FIRST(x, n, inc) ((x) + ((inc) < 0 ? (1 - (n)) * (inc) : 0))

/* A thread needs to go through about so many bytes to repay starting it. */
enum { BYTES_FOR_THREAD = 5 << 20 };

void lb_blas_share_entries(vector_kernel *kernel, int type, const struct vectors *v);

static inline void for_each_entry(vector_kernel *kernel, int type, const struct vectors *v)
{
    if (v->n >= 2 * BYTES_FOR_THREAD / element_size(type) && v->incx && v->incy) {
        lb_blas_share_entries(kernel, type, v);
        return;
    }
    const fp_mode saved = enter_default_mode();
    kernel(v);
    restore_mode(saved);
}
