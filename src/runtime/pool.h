/* Shares a job among a framework's threads, or the library's own. The Python module uses this too,
   so names that are exported but private end in an underscore. */
#pragma once

#include <stdint.h>

#include <lastbit/status.h>

/* Cuts a range among threads, in parts of at least `grain`. This is torch_parallel_for's type. */
typedef int32_t thread_pool(int64_t first, int64_t end, int64_t grain,
                            void (*run)(int64_t first, int64_t end, void *context), void *context);

/* The library's own threads, as a pool. */
thread_pool lb_own_pool;

/* Does the pieces from `first` up to `end` of one of a job's calls. */
typedef lb_status part_of_job(const void *job, int64_t call, int64_t first, int64_t end);

struct work {
    int64_t calls, pieces; /* each call has so many */
    double nanoseconds;    /* roughly, for one piece */
};

/* Does every piece of every call, and returns a failure if there was one. With no pool, the calling
   thread does them all. A part that runs beside others starts no threads of its own. */
LB_API lb_status lb_share_(thread_pool *pool, part_of_job *part, const void *job, struct work work);
