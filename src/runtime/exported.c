#include "runtime/exported.h"

enum lb_build lb_chosen_build_(void) { return lb_chosen_build(); }
int lb_threads_for_(double shares, double pieces) { return lb_threads_for(shares, pieces); }
int lb_exchange_local_threads_(int count) { return lb_exchange_local_threads(count); }

void lb_share_work_(lb_task *task, const void *context, size_t pieces, int threads)
{
    lb_share_work(task, context, pieces, threads);
}
