/* What liblastbit_blas needs of the runtime, so that its own kernels follow the same settings.
   These are builds.h's and threads.h's functions without the last underscore. They are exported but
   private. */
#pragma once

#include <lastbit/types.h>

#include "runtime/builds.h"
#include "runtime/threads.h"

/* A short call of level 1 would notice a call to find the build. */
extern LB_API const atomic_int *const lb_build_in_use_;

static inline enum lb_build lb_chosen_build_(void)
{
    return (enum lb_build)atomic_load_explicit(lb_build_in_use_, memory_order_relaxed);
}

LB_API int lb_threads_for_(double shares, double pieces);
LB_API void lb_share_work_(lb_task *task, const void *context, size_t pieces, int threads);
