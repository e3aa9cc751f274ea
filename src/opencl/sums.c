/* The sums: device/sum_plan.h's launches, on a queue. */
#include <stdlib.h>

#include "device/sum_plan.h"
#include "opencl/programs.h"

static const char kernels[] =
#include "device/sum_kernels_text.inc"
    ;

#define RECIPE(kind, bits)                                                               \
    {                                                                                    \
        "lb_" #kind "_kernel_f" #bits, {"#define LB_WANTS_f" #bits "\n", kernels}, bits, \
            LB_SUM_GROUP, "#define LB_ONLY_BITS_ " #bits "\n"                            \
    }

static const struct recipe recipes[][2] = {{RECIPE(sum, 32), RECIPE(sum, 64)},
                                           {RECIPE(softmax, 32), RECIPE(softmax, 64)},
                                           {RECIPE(variance, 32), RECIPE(variance, 64)}};

struct job {
    struct chain chain;
    cl_mem x, y, out, workspace;
};

static lb_status launch(void *context, const lb_sum_launch *p, unsigned groups)
{
    struct job *j = context;
    const struct argument arguments[] = {ARGUMENT(*p), ARGUMENT(j->x), ARGUMENT(j->y),
                                         ARGUMENT(j->out), ARGUMENT(j->workspace)};
    return lb_cl_enqueue(&j->chain, &recipes[family_of(p->r.operation)][is_wide(p->r.type)],
                         (size_t[]){(size_t)groups * LB_SUM_GROUP, 1, 1}, 5, arguments);
}

static lb_status check_lines(const char *name, cl_mem buffer, size_t offset, int type, lb_i64 lines,
                             lb_i64 n, lb_strides strides)
{
    const lb_view v = {.first = (lb_i64)offset, .row = strides.line, .column = strides.element};
    return lb_cl_check_view(name, buffer, &v, lines, n, 1, (size_t)element_size(type));
}

/* The zeros are copied as the buffer is made, so they need no command. */
static lb_status make_workspace(struct job *j, size_t size)
{
    cl_context context = NULL;
    lb_status status = CHECKED(clGetCommandQueueInfo, j->chain.queue, CL_QUEUE_CONTEXT,
                               sizeof(cl_context), &context, NULL);
    if (status)
        return status;
    void *zeros = calloc(size, 1);
    if (!zeros)
        return lb_cl_noted(LB_NO_MEMORY);
    cl_int code = 0;
    j->workspace =
        clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, zeros, &code);
    free(zeros);
    return lb_cl_checked(code, "clCreateBuffer");
}

/* The driver keeps a released buffer until the commands that use it have run. */
static lb_status run(struct job *j, lb_sum_launch p)
{
    lb_status status = lb_sum_workspace(&p) ? make_workspace(j, lb_sum_workspace(&p)) : LB_SUCCESS;
    status = status ? status : lb_launch_sum(p, launch, j);
    if (j->workspace)
        clReleaseMemObject(j->workspace);
    return status;
}

lb_status lb_cl_reduce(cl_command_queue queue, const lb_reduction *reduction, cl_mem x,
                       size_t x_offset, cl_mem y, size_t y_offset, cl_mem out, size_t out_offset,
                       LB_CL_EVENTS)
{
    struct job j = {{queue, wait_count, wait_list, NULL}, x, NULL, out, NULL};
    lb_status status = lb_cl_noted(lb_check_device_reduction(reduction, x, y, out));
    status = status ? status : lb_cl_check_wait_list(&j.chain);
    if (status || !has_results(reduction))
        return lb_cl_end(&j.chain, status, event);

    lb_sum_launch p = lb_plan_sum(reduction);
    const lb_reduction *r = &p.r;
    p.x_first = (lb_i64)x_offset;
    p.out_first = (lb_i64)out_offset;
    status = check_lines("x", x, x_offset, r->type, r->lines, r->n, r->x);
    if (!status && reads_y(r->operation)) {
        j.y = y;
        p.y_first = (lb_i64)y_offset;
        status = check_lines("y", y, y_offset, r->type, r->lines, r->n, r->y);
    }
    status = status ? status
                    : check_lines("out", out, out_offset, r->result_type, r->lines,
                                  results_in_line(r), r->out);
    return lb_cl_end(&j.chain, status ? status : run(&j, p), event);
}
