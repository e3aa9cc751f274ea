/* Takes the place of threads.c on WebAssembly, which has no threads. */
#include "runtime/threads.h"

void lb_share_work(lb_task *task, const void *context, size_t pieces, int threads)
{
    (void)threads;
    for (size_t piece = 0; piece < pieces; piece++)
        task(context, piece);
}
