/* Timing: contenders take turns on the same arrays, and each keeps its best short run. */
#pragma once

#include "bench/data.h"
#include "subjects/subject.h"

enum { IN_CACHE = 2048, FROM_MEMORY = 1 << 24 };

struct workload {
    size_t n;
    struct batch batch;
    struct point *first_points; /* IN_CACHE of them */
};

struct workload new_workload(const struct function *f, size_t n, enum data kind);
void free_workload(struct workload *w);

struct contender {
    struct subject subject; /* passed over if it cannot run */
    bool chained;           /* for a subject that is C code: time its latency */
    double nanoseconds;     /* per element */
};

void race(struct contender *contenders, int count, const struct workload *w, double seconds);
