#include "reductions/reducer.h"

#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "subjects/device.h"

static void run_on_cpu(const struct reducer *self, const struct sum_case *c)
{
    if (lb_backend() != self->state)
        lb_set_backend(self->state);
    run_case_on_host(c);
}

#ifdef HAVE_OPENCL
#include <lastbit/opencl.h>

static cl_mem buffer_over(cl_context context, struct span s)
{
    return s.start ? clCreateBuffer(context, CL_MEM_USE_HOST_PTR, s.size, s.start, NULL) : NULL;
}

/* A buffer that could not be made is null, and lb_cl_reduce then names it. */
static void run_on_opencl(const struct reducer *self, const struct sum_case *c)
{
    cl_command_queue queue = self->state;
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_mem b[] = {buffer_over(context, c->x), buffer_over(context, c->y),
                  buffer_over(context, c->out)};
    if (lb_cl_reduce(queue, &c->r, b[0], c->x.first, b[1], c->y.first, b[2], c->out.first, 0, NULL,
                     NULL))
        refuse("%s", lb_cl_error());
    cl_int code =
        clEnqueueReadBuffer(queue, b[2], CL_TRUE, 0, c->out.size, c->out.start, 0, NULL, NULL);
    if (code)
        refuse("OpenCL error %d in clEnqueueReadBuffer", code);
    for (size_t i = 0; i < LENGTH(b); i++)
        if (b[i])
            clReleaseMemObject(b[i]);
}
#else
#define run_on_opencl NULL
#endif

struct reducer our_reducer(const struct sum_function *f, const char *backend)
{
    backend = backend ? backend : lb_backend();
    int opencl = device_index(backend, "opencl");
    char *why_not = NULL;
    void *state = NULL;
    if (opencl >= 0)
        state = opencl_queue(opencl, f->type->bits == 64 ? 64 : 32, true, &why_not);
    else if (is_device_name(backend))
        why_not = text_of("the command does not run sums on CUDA; 'make gpu-tests' checks them");
    else
        state = (void *)cpu_backend(backend, &why_not);
    if (!state)
        return (struct reducer){.name = why_not};
    return (struct reducer){text_of("lastbit on %s", backend),
                            opencl >= 0 ? run_on_opencl : run_on_cpu, state};
}

void sum_digests(const struct sum_function *f, int count, const struct reducer reducers[],
                 uint64_t digests[])
{
    bool runs = false;
    for (int i = 0; i < count; i++) {
        digests[i] = 0;
        runs |= reducers[i].run != NULL;
    }
    for (uint64_t seed = 0; runs && seed < QUICK_CASES; seed++) {
        struct sum_case c = drawn_case(f, seed);
        for (int i = 0; i < count; i++) {
            if (!reducers[i].run)
                continue;
            memset(c.out.start, 0xff, c.out.size);
            reducers[i].run(&reducers[i], &c);
            digests[i] += hash_of_results(&c);
        }
        free_case(&c);
    }
}
