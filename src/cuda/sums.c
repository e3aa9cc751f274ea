/* The sums: device/sum_plan.h's launches, on a stream. */
#include "cuda/launches.h"
#include "device/sum_plan.h"

struct job {
    lb_cuda_stream stream;
    const void *x, *y;
    void *out, *workspace;
};

static lb_status launch(void *context, const lb_sum_launch *p, unsigned groups)
{
    const struct job *j = context;
    const void *kernel = lb_sum_kernel(family_of(p->r.operation), is_wide(p->r.type));
    const void *arguments[] = {p, &j->x, &j->y, &j->out, &j->workspace};
    return lb_cuda_launch(j->stream, kernel, (struct grid){{groups, 1, 1}, LB_SUM_GROUP, 0},
                          (void **)arguments);
}

lb_status lb_cuda_reduce(lb_cuda_stream stream, const lb_reduction *reduction, const void *x,
                         const void *y, void *out)
{
    lb_status status = lb_cuda_noted(lb_check_device_reduction(reduction, x, y, out));
    if (status || !has_results(reduction))
        return status;
    struct job j = {stream, x, y, out, NULL};
    lb_sum_launch p = lb_plan_sum(reduction);
    if (lb_sum_workspace(&p))
        status = lb_cuda_allocate(stream, lb_sum_workspace(&p), 0, &j.workspace);
    return status ? status : lb_cuda_free(stream, j.workspace, lb_launch_sum(p, launch, &j));
}
