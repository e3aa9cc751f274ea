/* Runs a function on a thread with the smallest stack that the library promises to work on. */
#pragma once

#if defined(__linux__)
#include <limits.h>
#include <pthread.h>

#include "console/messages.h"

/* ASan's red zones make every frame larger, so the promise is not about such a build. */
extern void __asan_init(void) __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

/* AArch64's threads cannot have so little. The guard is wide, so that no frame can step over it. */
static inline void *on_small_stack(void *(*function)(void *), void *argument)
{
    const size_t size = __asan_init ? 1 << 19 : 1 << 16;
    pthread_attr_t small;
    pthread_t thread = 0;
    pthread_attr_init(&small);
    if (pthread_attr_setstacksize(
            &small, (size_t)PTHREAD_STACK_MIN > size ? (size_t)PTHREAD_STACK_MIN : size) ||
        pthread_attr_setguardsize(&small, 1 << 20) ||
        pthread_create(&thread, &small, function, argument))
        refuse("cannot start a thread");
    pthread_attr_destroy(&small);
    pthread_join(thread, &argument);
    return argument;
}
#else
static inline void *on_small_stack(void *(*function)(void *), void *argument)
{
    return function(argument);
}
#endif
