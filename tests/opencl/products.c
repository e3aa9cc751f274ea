/* device_products.c on OpenCL. The queue is out of order, so only events keep the launches in
 * theirs.
 */
#include "helpers/opencl_support.h"
#include "helpers/product_cases.h"

const int64_t busy_members = 1;

void run_on_device(const struct product_case *p)
{
    static struct opencl cl;
    if (!cl.queue)
        cl = open_device(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem a = buffer_of(&cl, p->a.start, p->a.size), b = buffer_of(&cl, p->b.start, p->b.size);
    cl_mem c = buffer_of(&cl, p->c.start, p->c.size);
    cl_event done = NULL;
    lb_status status = LB_BAD_TYPE;
#define CALL(name, ...) lb_cl_##name(cl.queue, __VA_ARGS__, 0, NULL, &done)
#define AT(T, x) x, p->x.offset
    RUN_CASE(CALL, AT)
    MUST((cl_int)status);
    MUST(clEnqueueReadBuffer(cl.queue, b, CL_TRUE, 0, p->b.size, p->b.start, 1, &done, NULL));
    MUST(clEnqueueReadBuffer(cl.queue, c, CL_TRUE, 0, p->c.size, p->c.start, 1, &done, NULL));
    clReleaseEvent(done);
    clReleaseMemObject(a);
    clReleaseMemObject(b);
    clReleaseMemObject(c);
}
