/* Where a call on tensors runs: on a CUDA stream, on a framework's threads, or on the caller's. */
#pragma once

#include <dlfcn.h>
#include <stdint.h>

#include <lastbit/cuda.h>
#include <lastbit/lastbit.h>

/* Cuts a range among threads, in parts of at least `grain`. This is torch_parallel_for's type. */
typedef int32_t thread_pool(int64_t first, int64_t end, int64_t grain,
                            void (*run)(int64_t first, int64_t end, void *context), void *context);

struct place {
    thread_pool *pool;
    void *cuda; /* dlopen's handle of liblastbit_cuda, if the tensors are on a device */
    lb_cuda_stream stream;
};

/* Does the pieces from `first` up to `end` of one of a job's calls. */
typedef lb_status part_of_job(const void *job, int64_t call, int64_t first, int64_t end);

struct work {
    int64_t calls, pieces; /* each call has so many */
    double nanoseconds;    /* roughly, for one piece */
};

/* Does every piece of every call, and returns a failure if there was one. */
lb_status share(const struct place *place, part_of_job *part, const void *job, struct work work);

#define CUDA_FUNCTION(place, name) ((__typeof__(name) *)dlsym((place)->cuda, #name))
