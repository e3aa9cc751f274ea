/* device_sums.c on OpenCL. The queue is out of order, so only events keep the launches in theirs.
 */
#include "helpers/device_sums.h"
#include "helpers/opencl_support.h"

static void run(const struct sum_case *c, bool named)
{
    static struct opencl cl;
    if (!cl.queue)
        cl = open_device(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem x = buffer_of(&cl, c->x.start, c->x.size),
           out = buffer_of(&cl, c->out.start, c->out.size);
    cl_mem y = c->y.start ? buffer_of(&cl, c->y.start, c->y.size) : NULL;

    /* The call must return while its gate is still shut: it waits for nothing. */
    cl_event gate = clCreateUserEvent(cl.context, NULL), done = NULL;
    MUST((cl_int)(named ? lb_cl_dot_f32_columns(cl.queue, (size_t)c->r.n, (size_t)c->r.lines, x,
                                                c->x.first, (size_t)c->r.x.element, y, c->y.first,
                                                (size_t)c->r.y.element, out, c->out.first, 1, &gate,
                                                &done)
                        : lb_cl_reduce(cl.queue, &c->r, x, c->x.first, y, c->y.first, out,
                                       c->out.first, 1, &gate, &done)));
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clEnqueueReadBuffer(cl.queue, out, CL_TRUE, 0, c->out.size, c->out.start, 1, &done, NULL));
    if (c->r.n && lb_cl_reduce(cl.queue, &c->r, x, c->x.first + 1, y, c->y.first, out, c->out.first,
                               0, NULL, NULL) != LB_BAD_BUFFER)
        refuse("a line that leaves its buffer was not refused");
    clReleaseEvent(gate);
    clReleaseEvent(done);
    clReleaseMemObject(x);
    clReleaseMemObject(out);
    if (y)
        clReleaseMemObject(y);
}

void reduce_on_device(const struct sum_case *c) { run(c, false); }
void dot_columns_on_device(const struct sum_case *c) { run(c, true); }
