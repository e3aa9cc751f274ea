/* Where a helper thread starts, and with which signals, on the systems that let us say. */
#pragma once

#include <pthread.h>

#if defined(__GLIBC__)
#include <sched.h>

typedef cpu_set_t processor_set;

/* Those that the caller may run on, or none if that is not known. */
static inline processor_set allowed_processors(void)
{
    processor_set allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    return allowed;
}

/* Linux often queues a new thread behind its parent, where it can wait for milliseconds while
   another processor idles. So a helper starts on any other, and is then free to move. */
static inline void start_elsewhere(pthread_attr_t *attributes, processor_set others)
{
    if (CPU_COUNT(&others) > 1) {
        CPU_CLR((size_t)sched_getcpu(), &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
}

static inline void move_freely(const processor_set *all)
{
    if (CPU_COUNT(all) > 1)
        sched_setaffinity(0, sizeof *all, all);
}
#else
typedef int processor_set;

static inline processor_set allowed_processors(void) { return 0; }
static inline void start_elsewhere(pthread_attr_t *attributes, processor_set others)
{
    (void)attributes, (void)others;
}
static inline void move_freely(const processor_set *all) { (void)all; }
#endif

#if defined(_WIN32)
typedef int signal_set;

static inline signal_set block_signals(void) { return 0; }
static inline void restore_signals(const signal_set *saved) { (void)saved; }
#else
#include <signal.h>

typedef sigset_t signal_set;

/* The program's signal handlers belong on its own threads, so a helper starts with every signal
   blocked, except for the faults that its own instructions can cause. */
static inline signal_set block_signals(void)
{
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, saved;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved);
    return saved;
}

static inline void restore_signals(const signal_set *saved)
{
    pthread_sigmask(SIG_SETMASK, saved, NULL);
}
#endif
