#include "place.h"

#include <stdatomic.h>

#include "runtime/counts.h"

/* A pool's threads are awake, so they repay far less work than the library's own do. */
#define NANOSECONDS_PER_THREAD 15e3

struct shared_job {
    part_of_job *part;
    const void *job;
    struct work work;
    atomic_int status;
};

static void run_range(int64_t first, int64_t end, void *context)
{
    struct shared_job *s = context;
    const int64_t pieces = s->work.pieces;
    const int beside_others = end - first < s->work.calls * pieces;
    if (beside_others)
        (void)lb_set_local_threads(1);
    for (int64_t call = first / pieces; call * pieces < end && !s->status; call++) {
        int64_t start = call * pieces;
        lb_status status =
            s->part(s->job, call, most(first - start, 0), least(end - start, pieces));
        if (status)
            s->status = (int)status;
    }
    if (beside_others)
        (void)lb_set_local_threads(0);
}

lb_status share(const struct place *place, part_of_job *part, const void *job, struct work work)
{
    struct shared_job s = {part, job, work, LB_SUCCESS};
    const int64_t all = work.calls * work.pieces;
    const int64_t grain = (int64_t)(NANOSECONDS_PER_THREAD / (work.nanoseconds + 0.01)) + 1;
    if (place->pool && all >= 2 * grain)
        place->pool(0, all, grain, run_range, &s);
    else if (all > 0)
        run_range(0, all, &s);
    return (lb_status)s.status;
}
