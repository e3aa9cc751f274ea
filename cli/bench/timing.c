#include "bench/timing.h"

#include <math.h>
#include <stdlib.h>

#include "console/messages.h"

struct workload new_workload(const struct function *f, size_t n, enum data kind)
{
    struct workload w = {n, new_batch(f, n), allocate(IN_CACHE, sizeof(struct point))};
    struct random r = {1};
    for (size_t i = 0; i < n; i++) {
        struct point p = data_point(f, kind, &r);
        put_point(f, &w.batch, i, &p);
        if (i < IN_CACHE)
            w.first_points[i] = p;
    }
    return w;
}

void free_workload(struct workload *w)
{
    free_batch(&w->batch);
    free(w->first_points);
}

static double time_calls(const struct contender *c, const struct workload *w, long calls)
{
    const struct subject *s = &c->subject;
    double start = seconds_now();
    for (long i = 0; i < calls; i++) {
        if (c->chained)
            s->function->caller(s->code, w->n, w->batch.arrays, true);
        else
            s->run(s, w->n, w->batch.arrays);
    }
    return 1e9 * (seconds_now() - start) / (double)calls / (double)w->n;
}

/* A turn is several runs of about 0.1 ms. The first of them wakes the vector units, which takes a
   while after a contender that did not use them. */
void race(struct contender *contenders, int count, const struct workload *w, double seconds)
{
    const double run_ns = 1e5;
    int runs = w->n < FROM_MEMORY / 64 ? 8 : 1;
    double deadline = seconds_now() + seconds;
    for (int turn = 0; turn < 3 || seconds_now() < deadline; turn++) {
        for (struct contender *c = contenders; c < contenders + count; c++) {
            if (c->subject.run && turn == 0)
                c->nanoseconds = time_calls(c, w, 1);
            for (int run = 0; c->subject.run && run < runs; run++) {
                long calls = (long)ceil(run_ns / (c->nanoseconds * (double)w->n));
                c->nanoseconds = fmin(c->nanoseconds, time_calls(c, w, calls));
            }
        }
    }
}
