/* Where a call on tensors runs: on a CUDA stream, on a framework's threads, or on the caller's. */
#pragma once

#include <dlfcn.h>

#include <lastbit/cuda.h>
#include <lastbit/lastbit.h>

#include "runtime/pool.h"

struct place {
    thread_pool *pool;
    void *cuda; /* dlopen's handle of liblastbit_cuda, if the tensors are on a device */
    lb_cuda_stream stream;
};

#define CUDA_FUNCTION(place, name) ((__typeof__(name) *)dlsym((place)->cuda, #name))
