#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "runtime/threads.h"

#include <stdatomic.h>
#include <stdbool.h>

#include <lastbit/lastbit.h>

#include "runtime/fp_mode.h"
#include "runtime/thread_start.h"

/* Each thread takes the next piece that is left, so one that starts late simply does less. */
struct job {
    lb_task *task;
    const void *context;
    size_t pieces;
    atomic_size_t next_piece;
    processor_set processors;
};

struct worker {
    struct job *job;
    int threads; /* itself, and those that it is to start */
    fp_flags raised;
    pthread_t thread;
};

/* A worker gives half of its threads to each helper that it starts. So all of them are running
   after a logarithmic time, and no worker has more helpers than this. */
enum { MAX_HELPERS = 10 };
_Static_assert(LB_MAX_THREADS <= 1 << MAX_HELPERS, "a worker may need more helpers");

static void *work(void *worker);

static void *help(void *worker)
{
    move_freely(&((struct worker *)worker)->job->processors);
    return work(worker);
}

static bool start(struct worker *helper)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    start_elsewhere(&attributes, helper->job->processors);
    signal_set saved = block_signals();
    bool started =
        pthread_create(&helper->thread, &attributes, help, helper) == 0 ||
        pthread_create(&helper->thread, NULL, work, helper) == 0; /* if moving is barred */
    restore_signals(&saved);
    pthread_attr_destroy(&attributes);
    return started;
}

static void *work(void *worker)
{
    struct worker *self = worker, helpers[MAX_HELPERS];
    struct job *job = self->job;
    int started = 0;
    (void)enter_default_mode(); /* which a new thread does not inherit on every system */
    for (int left = self->threads; left > 1; left -= left / 2) {
        helpers[started] = (struct worker){.job = job, .threads = left / 2};
        started += start(&helpers[started]);
    }
    for (size_t piece; (piece = job->next_piece++) < job->pieces;)
        job->task(job->context, piece);
    for (int i = 0; i < started; i++) {
        pthread_join(helpers[i].thread, NULL);
        add_flags(helpers[i].raised);
    }
    self->raised = raised_flags();
    return NULL;
}

/* The caller must not be cancelled while it waits,
   since the helpers use its stack. */
void lb_share_work(lb_task *task, const void *context, size_t pieces, int threads)
{
    struct job job = {
        .task = task, .context = context, .pieces = pieces, .processors = allowed_processors()};
    int cancellable = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    fp_mode saved = enter_default_mode();
    work(
        &(struct worker){.job = &job, .threads = pieces < (size_t)threads ? (int)pieces : threads});
    restore_mode(saved);
    pthread_setcancelstate(cancellable, &cancellable);
}
