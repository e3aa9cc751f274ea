/* device_solves.c on OpenCL. The queue is out of order, so only events keep the launches in theirs.
 */
#include "helpers/device_solves.h"
#include "helpers/opencl_support.h"

void solve_on_device(const struct type *t, struct call c, const void *scale, struct array a,
                     struct array b)
{
    static struct opencl cl;
    if (!cl.queue)
        cl = open_device(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem on_a = buffer_of(&cl, a.start, a.size), on_b = buffer_of(&cl, b.start, b.size);
    cl_event done = NULL;
    lb_status status = LB_SUCCESS;
#define CALL(name, ...) lb_cl_##name(cl.queue, __VA_ARGS__, 0, NULL, &done)
#define AT(x) on_##x, x.offset
#define IN_TYPE(unused, type, T) SOLVE_IN(type, T, CALL, AT(a), AT(b))
    LB_SOLVE_TYPES_(IN_TYPE, )
    MUST((cl_int)status);
    MUST(clEnqueueReadBuffer(cl.queue, on_b, CL_TRUE, 0, b.size, b.start, 1, &done, NULL));
    clReleaseEvent(done);
    clReleaseMemObject(on_a);
    clReleaseMemObject(on_b);
}
