#include "runtime/exported.h"

const atomic_int *const lb_build_in_use_ = &lb_build_in_use;

int lb_threads_for_(double shares, double pieces) { return lb_threads_for(shares, pieces); }

void lb_share_work_(lb_task *task, const void *context, size_t pieces, int threads)
{
    lb_share_work(task, context, pieces, threads);
}
