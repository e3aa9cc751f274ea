#include "runtime/pool.h"

#include <stdatomic.h>
#include <stdbool.h>

#include "runtime/counts.h"
#include "runtime/threads.h"

/* The work that repays a thread of a pool, which is awake. Starting one takes ten times as much. */
#define NANOSECONDS_PER_THREAD 15e3
enum { GRAINS_TO_START = 10, PARTS_PER_THREAD = 4 };

struct range {
    int64_t first, length, parts;
    void (*run)(int64_t first, int64_t end, void *context);
    void *context;
};

static void run_piece(const void *range, size_t piece)
{
    const struct range *r = range;
    r->run(r->first + start_of_part(r->length, 1, (int64_t)piece, r->parts),
           r->first + start_of_part(r->length, 1, (int64_t)piece + 1, r->parts), r->context);
}

int32_t lb_own_pool(int64_t first, int64_t end, int64_t grain,
                    void (*run)(int64_t first, int64_t end, void *context), void *context)
{
    const int64_t length = end - first;
    const int threads =
        lb_threads_for((double)length / (double)grain / GRAINS_TO_START, (double)length);
    const int64_t parts = threads > 1 ? least(length, (int64_t)threads * PARTS_PER_THREAD) : 1;
    lb_share_work(run_piece, &(struct range){first, length, parts, run, context}, (size_t)parts,
                  threads);
    return 0;
}

struct shared_job {
    part_of_job *part;
    const void *job;
    struct work work;
    atomic_int status;
};

/* A member whose own numbers are at fault does not stop the others of its batch. */
static bool goes_on(int status)
{
    return !status || status == LB_NOT_POSITIVE_DEFINITE || status == LB_BAD_INDEX;
}

static void run_range(int64_t first, int64_t end, void *context)
{
    struct shared_job *s = context;
    const int64_t pieces = s->work.pieces;
    const bool beside_others = end - first < s->work.calls * pieces;
    const int before = beside_others ? lb_exchange_local_threads(1) : 0;
    for (int64_t call = first / pieces; call * pieces < end && goes_on(s->status); call++) {
        const int64_t start = call * pieces;
        lb_status status =
            s->part(s->job, call, most(first - start, 0), least(end - start, pieces));
        if (status && goes_on(s->status))
            s->status = (int)status;
    }
    if (beside_others)
        (void)lb_exchange_local_threads(before);
}

lb_status lb_share_(thread_pool *pool, part_of_job *part, const void *job, struct work work)
{
    struct shared_job s = {part, job, work, LB_SUCCESS};
    const int64_t all = work.calls * work.pieces;
    const int64_t grain = (int64_t)(NANOSECONDS_PER_THREAD / (work.nanoseconds + 0.01)) + 1;
    if (pool && all >= 2 * grain)
        pool(0, all, grain, run_range, &s);
    else if (all > 0)
        run_range(0, all, &s);
    return (lb_status)s.status;
}
