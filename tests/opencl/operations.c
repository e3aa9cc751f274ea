/* places.c on OpenCL. The queue is out of order, so only events keep the launches in theirs. */
#include "helpers/opencl_support.h"
#include "operations/places.h"

static struct opencl cl;
static cl_event gate, done;

#define CALL(name, ...) lb_cl_##name(cl.queue, __VA_ARGS__, 1, &gate, &done)
#define AT(T, x) (x).data, (size_t)(x).first
#include "operations/typed_calls.h"

static void *copy_in(const struct subject *s, void *from, size_t size)
{
    (void)s;
    return buffer_of(&cl, from, size);
}

static void copy_out(const struct subject *s, void *buffer, void *to, size_t size)
{
    (void)s;
    read_back(&cl, buffer, to, size);
    clReleaseMemObject(buffer);
}

const struct device *open_place(void)
{
    static const struct device copies = {copy_in, copy_out, NULL};
    cl = open_device(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    busy_members = 1;
    return &copies;
}

static lb_status call(const struct test_case *c, enum route route)
{
    struct request_room room;
    return route ? typed_call(&c->p, route) : CALL(compute, request_of(c, &room));
}

void compute_there(const struct test_case *c, enum route route)
{
    /* A call must return while its gate is still shut: it waits for nothing. */
    gate = clCreateUserEvent(cl.context, NULL);
    MUST((cl_int)call(c, route));
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clWaitForEvents(1, &done));
    clReleaseEvent(done);

    const int k = first_result(&lb_rows[c->p.operation]);
    struct test_case moved = *c;
    moved.p.operand[k].first++;
    if (has_elements(&c->p, k) && call(&moved, route) != LB_BAD_BUFFER)
        refuse("%s takes a result that leaves its buffer", c->f->name);
    moved = *c;
    moved.p.operand[0].first++;
    if (c->f->kind == A_SUM && has_elements(&c->p, 0) && call(&moved, route) != LB_BAD_BUFFER)
        refuse("%s takes a line that leaves its buffer", c->f->name);
    clReleaseEvent(gate);
}
