/* The operations: the plans' launches, on a chain of commands. */
#include "opencl/operations.h"

#include <stdlib.h>
#include <string.h>

#include "device/launcher.h"
#include "sums/problem.h"

#include "opencl/recipes.inc"

static lb_status launch(void *chain, const struct launch *l)
{
    const size_t items[] = {(size_t)l->groups[0] * threads_of(l->kernel), (size_t)l->groups[1],
                            (size_t)l->groups[2]};
    int count = 0;
    while (count < MAX_ARGUMENTS && l->arguments[count].size)
        count++;
    return lb_cl_enqueue(chain, &recipes[l->kernel][l->type], items, count, l->arguments);
}

/* The filling is copied as the buffer is made, so it needs no command. */
static lb_status allocate(void *chain, size_t size, int fill, void **memory)
{
    cl_context context = NULL;
    lb_status status = CHECKED(clGetCommandQueueInfo, ((struct chain *)chain)->queue,
                               CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (status)
        return status;
    void *filling = fill == UNFILLED ? NULL : malloc(size);
    if (filling)
        memset(filling, fill, size);
    else if (fill != UNFILLED)
        return lb_cl_noted(LB_NO_MEMORY);
    cl_int code = 0;
    *memory = clCreateBuffer(context, CL_MEM_READ_WRITE | (filling ? CL_MEM_COPY_HOST_PTR : 0),
                             size, filling, &code);
    free(filling);
    return lb_cl_checked(code, "clCreateBuffer");
}

/* The driver keeps a released buffer until the commands that use it have run. */
static lb_status release(void *chain, void *memory, lb_status so_far)
{
    (void)chain;
    if (memory)
        clReleaseMemObject(memory);
    return so_far;
}

static lb_status check(const struct strided *x, double first, double last)
{
    return lb_cl_check_buffer(x->name, x->data, first, last + 1, (size_t)size_of(x->type));
}

/* If the queue is bad, the first launch says so. */
static cl_ulong device_property(const struct chain *c, cl_device_info name, bool is_long)
{
    cl_device_id device = NULL;
    cl_ulong wide = 0;
    cl_uint narrow = 0;
    if (!clGetCommandQueueInfo(c->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL))
        clGetDeviceInfo(device, name, is_long ? sizeof wide : sizeof narrow,
                        is_long ? (void *)&wide : &narrow, NULL);
    return wide | narrow;
}

static int units(void *chain)
{
    return (int)device_property(chain, CL_DEVICE_MAX_COMPUTE_UNITS, false);
}
static bool has_f64(void *chain)
{
    return device_property(chain, CL_DEVICE_DOUBLE_FP_CONFIG, true);
}

static const struct driver driver = {launch, allocate,    NULL,  release,
                                     check,  lb_cl_noted, units, has_f64};

lb_status lb_cl_perform(cl_command_queue queue, lb_status checked, const struct problem *p,
                        LB_CL_EVENTS)
{
    struct chain c = {queue, wait_count, wait_list, NULL};
    lb_status status = checked ? lb_cl_noted(checked) : lb_cl_check_wait_list(&c);
    return lb_cl_end(&c, status ? status : lb_launch_problem(p, &(struct launcher){&driver, &c}),
                     event);
}

lb_status lb_cl_compute(cl_command_queue queue, const lb_request *request, LB_CL_EVENTS)
{
    struct chain c = {queue, wait_count, wait_list, NULL};
    lb_status status = lb_cl_check_wait_list(&c);
    return lb_cl_end(
        &c, status ? status : lb_launch_request(request, &(struct launcher){&driver, &c}), event);
}

lb_status lb_cl_reduce(cl_command_queue queue, const lb_reduction *reduction, cl_mem x,
                       size_t x_offset, cl_mem y, size_t y_offset, cl_mem out, size_t out_offset,
                       LB_CL_EVENTS)
{
    struct problem p;
    const struct strided arrays[] = {{.data = x, .first = (lb_i64)x_offset},
                                     {.data = y, .first = (lb_i64)y_offset},
                                     {.data = out, .first = (lb_i64)out_offset}};
    return lb_cl_perform(queue, problem_of_reduction(reduction, arrays, &p), &p, wait_count,
                         wait_list, event);
}
