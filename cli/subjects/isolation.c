/* A worker takes a batch of inputs through shared memory, and runs it a step at a time. It counts
   the inputs that are done, so the count shows whether it is still moving, and where it stopped if
   it dies. A step of several inputs that fails is run again in a new worker, in shorter steps,
   until one input is left. A socket only wakes the other side, and closes when the worker dies. */
#include "subjects/isolation.h"

#include <errno.h>
#include <fenv.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <omp.h>

#include "console/messages.h"

enum {
    TICKS_PER_SECOND = 10,
    SHORT_BATCH =
        1 << 14,        /* MPFR judges all of these, so steps of one input cost next to nothing */
    CPU_STEP = 256,     /* spreads the cost of a step over a sweep or an exhaustive run */
    DEVICE_STEP = 2048, /* the square root of a device's block, so two replays find an input */
    LARGEST_ELEMENT = 16
};

struct shared {
    atomic_size_t count, step, done; /* loading counts as one input */
    bool absent, changed_mode;
    char name[8192];
    _Alignas(4096) char arrays[];
};

struct worker {
    pid_t process; /* 0 once it has ended */
    int socket;
    struct shared *shared;
    omp_lock_t lock;
};

struct pool {
    const struct function *f;
    struct isolation recipe;
    size_t block, shared_size;
    atomic_bool failed;
    struct failure failure;
    struct worker workers[];
};

/* The arrays of a batch, from element `first` on. */
static struct batch from_element(const struct function *f, char *const arrays[], size_t first)
{
    struct batch b = {{NULL}};
    for (int i = 0; i < f->inputs + f->outputs; i++)
        b.arrays[i] = arrays[i] + first * bytes_in(array_type(f, i));
    return b;
}

static struct batch shared_batch(const struct pool *p, const struct worker *w)
{
    struct batch b;
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        b.arrays[i] = w->shared->arrays + i * p->block * LARGEST_ELEMENT;
    return b;
}

static void wake(int socket) { send(socket, "", 1, MSG_NOSIGNAL); }

/* In the worker. */

/* This tries the arithmetic too, since fegetround knows nothing of flushing or of x86's MXCSR. */
static bool in_default_mode(void)
{
    static const volatile double least = 0x1p-1074, tiny = 0x1p-60;
    return fegetround() == FE_TONEAREST && 1 + tiny == 1 - tiny && least + least > 0;
}

static void run_steps(const struct subject *s, struct shared *shared, const struct batch *all)
{
    size_t count = shared->count, step = shared->step;
    for (size_t done = 0; done < count;) {
        size_t n = count - done < step ? count - done : step;
        s->run(s, n, from_element(s->function, all->arrays, done).arrays);
        if (!in_default_mode()) {
            shared->changed_mode = true;
            _Exit(EXIT_FAILED);
        }
        atomic_store_explicit(&shared->done, done += n, memory_order_release);
    }
}

static _Noreturn void serve(const struct pool *p, const struct worker *w, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for the command, which still wants this batch. */
    signal(SIGTERM, SIG_IGN);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* What the subject prints must not spoil the JSON. */
    close(w->socket);

    struct subject s = p->recipe.load(p->recipe.context);
    snprintf(w->shared->name, sizeof w->shared->name, "%s", s.name);
    w->shared->absent = !s.run;
    w->shared->done = 1;
    struct batch b = shared_batch(p, w);
    wake(socket);
    for (char byte; s.run && TEMP_FAILURE_RETRY(recv(socket, &byte, 1, 0)) == 1; wake(socket))
        run_steps(&s, w->shared, &b);
    close_subject(&s);
    exit(EXIT_PASSED);
}

/* In the command. */

/* Waits until the worker has done `count` inputs. If it dies or hangs first, this ends it, writes
   the cause and returns false. Time is counted in ticks, so a suspended run does not time out. */
static bool finishes(const struct pool *p, struct worker *w, size_t count, struct failure *failure)
{
    bool loads_device = p->recipe.on_device && !failure->suspects, closed = false;
    for (size_t seen = 0, idle = 0; !closed && !p->failed; seen = w->shared->done) {
        char byte = 0;
        int ready = poll(&(struct pollfd){w->socket, POLLIN, 0}, 1, 1000 / TICKS_PER_SECOND);
        closed = ready > 0 && recv(w->socket, &byte, 1, 0) != 1;
        if (w->shared->done == count)
            return true;
        idle = w->shared->done != seen ? 0 : idle + (ready == 0);
        if ((double)idle >= p->recipe.timeout * TICKS_PER_SECOND && !loads_device)
            break;
    }

    int status = 0;
    kill(w->process, SIGKILL);
    waitpid(w->process, &status, 0);
    w->process = 0;
    close(w->socket);
    if (loads_device && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_INPUT)
        _Exit(EXIT_BAD_INPUT); /* The worker has refused the source, with the compiler's log. */

    char *cause = failure->cause;
    const size_t room = sizeof failure->cause;
    if (w->shared->changed_mode)
        snprintf(cause, room, "left the rounding mode or flush-to-zero changed");
    else if (WIFEXITED(status))
        snprintf(cause, room, "exited with status %d", WEXITSTATUS(status));
    else if (closed || WTERMSIG(status) != SIGKILL)
        snprintf(cause, room, "was ended by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(cause, room, "did not return within --timeout %g", p->recipe.timeout);
    return false;
}

static bool starts(const struct pool *p, struct worker *w, struct failure *failure)
{
    memset(w->shared, 0, sizeof *w->shared);
    fflush(NULL);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (w->process = fork()) < 0)
        refuse("cannot start a process for the subject: %s", strerror(errno));
    w->socket = ends[0];
    if (w->process == 0)
        serve(p, w, ends[1]);
    close(ends[1]);
    *failure = (struct failure){.suspects = 0};
    return finishes(p, w, 1, failure);
}

/* Runs n inputs. If that fails, `b` moves on to the step in which it did. */
static bool runs(const struct pool *p, struct worker *w, struct batch *b, size_t n, size_t step,
                 struct failure *failure)
{
    const struct function *f = p->f;
    struct batch shared = shared_batch(p, w);
    for (int i = 0; i < f->inputs; i++)
        memcpy(shared.arrays[i], b->arrays[i], n * bytes_in(array_type(f, i)));
    for (int i = 0; f->outputs > 1 && i < f->outputs; i++) /* An unwritten result must be wrong. */
        memset(shared.arrays[f->inputs + i], 0x7f, n * bytes_in(component_type(f, i)));
    w->shared->done = 0;
    w->shared->count = n;
    w->shared->step = failure->suspects = step;
    wake(w->socket);
    if (finishes(p, w, n, failure)) {
        for (int i = f->inputs; i < f->inputs + f->outputs; i++)
            memcpy(b->arrays[i], shared.arrays[i], n * bytes_in(array_type(f, i)));
        return true;
    }
    size_t done = w->shared->done < n ? w->shared->done : 0;
    *b = from_element(f, b->arrays, done);
    failure->suspects = n - done < step ? n - done : step;
    failure->input = get_point(f, b, 0);
    return false;
}

/* The first thread to see a failure narrows it down, and the others give up. */
static void note_failure(struct pool *p, struct worker *w, struct batch *b, struct failure failure)
{
#pragma omp critical(failure)
    if (!p->failed) {
        struct failure narrower = failure;
        do
            p->failure = narrower;
        while (p->failure.suspects > 1 && starts(p, w, &narrower) &&
               !runs(p, w, b, p->failure.suspects,
                     p->failure.suspects > DEVICE_STEP ? DEVICE_STEP : 1, &narrower));
        p->failed = true;
    }
}

static void run_isolated(const struct subject *self, size_t n, char *const arrays[])
{
    struct pool *p = self->state;
    struct worker *w = &p->workers[omp_get_thread_num() % p->recipe.workers];
    omp_set_lock(&w->lock);
    for (size_t first = 0; first < n && !p->failed; first += p->block) {
        size_t count = n - first < p->block ? n - first : p->block;
        size_t step = p->recipe.on_device ? count : count > SHORT_BATCH ? CPU_STEP : 1;
        struct batch b = from_element(p->f, arrays, first);
        struct failure failure;
        if (!runs(p, w, &b, count, step, &failure))
            note_failure(p, w, &b, failure);
    }
    omp_unset_lock(&w->lock);
}

/* A sound worker gets the time to exit by itself, which flushes what the subject has written. */
static void release(void *state)
{
    struct pool *p = state;
    for (struct worker *w = p->workers; w < p->workers + p->recipe.workers && w->shared; w++) {
        if (w->process) {
            shutdown(w->socket, SHUT_WR);
            finishes(p, w, SIZE_MAX, &(struct failure){.suspects = 1});
        }
        munmap(w->shared, p->shared_size);
        omp_destroy_lock(&w->lock);
    }
    free(p);
}

struct subject isolated_subject(const struct function *f, struct isolation recipe)
{
    struct pool *p = allocate(1, sizeof *p + (size_t)recipe.workers * sizeof *p->workers);
    struct subject s = {
        .function = f, .release = release, .state = p, .on_device = recipe.on_device};
    p->f = f;
    p->recipe = recipe;
    p->block = best_block(&s);
    p->shared_size = sizeof(struct shared) + MAX_ARRAYS * p->block * LARGEST_ELEMENT;
    signal(SIGCHLD, SIG_DFL); /* If it were ignored, no worker would leave a status. */
    for (struct worker *w = p->workers; w < p->workers + recipe.workers && !p->failed; w++) {
        w->shared = mmap(NULL, p->shared_size, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (w->shared == MAP_FAILED)
            refuse("out of memory for %zu bytes", p->shared_size);
        omp_init_lock(&w->lock);
        p->failed = !starts(p, w, &p->failure);
    }
    s.name = text_of("%s", p->failed ? recipe.name : p->workers->shared->name);
    s.run = p->workers->shared->absent ? NULL : run_isolated;
    return s;
}

const struct failure *failure_of(const struct subject *s)
{
    const struct pool *p = s->state;
    return s->run == run_isolated && p->failed ? &p->failure : NULL;
}
