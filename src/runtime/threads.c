#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "runtime/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

#include <lastbit/lastbit.h>

#include "runtime/fp_mode.h"

/* Each thread takes the next piece that is left, so one that starts late simply does less. */
struct job {
    lb_task *task;
    const void *context;
    size_t pieces;
    atomic_size_t next_piece;
    cpu_set_t processors; /* those that the caller may run on, or none if that is not known */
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
    const cpu_set_t *all = &((struct worker *)worker)->job->processors;
    if (CPU_COUNT(all) > 1)
        sched_setaffinity(0, sizeof *all, all);
    return work(worker);
}

/* Linux often queues a new thread behind its parent, where it can wait for milliseconds while
   another processor idles. So a helper starts on any other, and is then free to move. */
static void start_elsewhere(pthread_attr_t *attributes, cpu_set_t others)
{
    if (CPU_COUNT(&others) > 1) {
        CPU_CLR((size_t)sched_getcpu(), &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
}

/* The program's signal handlers belong on its own threads, so a helper starts with every signal
   blocked, except for the faults that its own instructions can cause. */
static bool start(struct worker *helper)
{
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, saved;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    start_elsewhere(&attributes, helper->job->processors);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved);
    bool started =
        pthread_create(&helper->thread, &attributes, help, helper) == 0 ||
        pthread_create(&helper->thread, NULL, work, helper) == 0; /* if moving is barred */
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void *work(void *worker)
{
    struct worker *self = worker, helpers[MAX_HELPERS];
    struct job *job = self->job;
    int started = 0;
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

int lb_threads_for(double shares, double pieces)
{
    int allowed = lb_threads();
    shares = shares < pieces ? shares : pieces;
    return shares < 2 ? 1 : shares < allowed ? (int)shares : allowed;
}

/* A new thread inherits the floating-point mode. The caller must not be cancelled while it waits,
   since the helpers use its stack. */
void lb_share_work(lb_task *task, const void *context, size_t pieces, int threads)
{
    struct job job = {.task = task, .context = context, .pieces = pieces};
    sched_getaffinity(0, sizeof job.processors, &job.processors);
    int cancellable = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    fp_mode saved = enter_default_mode();
    work(
        &(struct worker){.job = &job, .threads = pieces < (size_t)threads ? (int)pieces : threads});
    restore_mode(saved);
    pthread_setcancelstate(cancellable, &cancellable);
}
