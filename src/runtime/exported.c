#include "runtime/exported.h"

enum lb_build lb_chosen_build_(void) { return lb_chosen_build(); }
int lb_threads_for_(double shares, double pieces) { return lb_threads_for(shares, pieces); }

void lb_share_work_(lb_task *task, const void *context, size_t pieces, int threads)
{
    lb_share_work(task, context, pieces, threads);
}
