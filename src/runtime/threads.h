/* Shares one call's work among threads. They are started for the call and joined before it returns,
   so a process may fork, or unload the library, at any time between calls. */
#pragma once

#include <stddef.h>

typedef void lb_task(const void *context, size_t piece);

/* How many threads to use on work that would repay `shares` of them and can be cut into `pieces`.
 */
int lb_threads_for(double shares, double pieces);

/* lb_set_local_threads, which returns the count that it replaces. */
int lb_exchange_local_threads(int count);

/* Runs the task once for each piece from 0 to pieces - 1, in the default floating-point mode, on
   the calling thread and up to threads - 1 others. If a thread cannot be started, the rest do its
   share. The exception flags end as if the calling thread had done all of the work. */
void lb_share_work(lb_task *task, const void *context, size_t pieces, int threads);

/* For the short moment in which a task adds its result to a shared one. */
#if defined(__wasm__)
typedef int lb_lock;
#define UNLOCKED 0

static inline void take_lock(lb_lock *lock) { (void)lock; }
static inline void release_lock(lb_lock *lock) { (void)lock; }
static inline void destroy_lock(lb_lock *lock) { (void)lock; }
#else
#include <pthread.h>

typedef pthread_mutex_t lb_lock;
#define UNLOCKED PTHREAD_MUTEX_INITIALIZER

static inline void take_lock(lb_lock *lock) { pthread_mutex_lock(lock); }
static inline void release_lock(lb_lock *lock) { pthread_mutex_unlock(lock); }
static inline void destroy_lock(lb_lock *lock) { pthread_mutex_destroy(lock); }
#endif
