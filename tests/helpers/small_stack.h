/* Runs a function on a thread with the smallest stack that the library promises to work on. */
#pragma once

#if defined(__linux__)
#include <limits.h>
#include <pthread.h>

#include "console/messages.h"

/* AArch64's threads cannot have so little. The guard is wide, so that no frame can step over it. */
static inline void *on_small_stack(void *(*function)(void *), void *argument)
{
    pthread_attr_t small;
    pthread_t thread = 0;
    pthread_attr_init(&small);
    if (pthread_attr_setstacksize(&small,
                                  PTHREAD_STACK_MIN > 65536 ? (size_t)PTHREAD_STACK_MIN : 65536) ||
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
