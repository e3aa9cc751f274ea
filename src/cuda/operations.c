/* The operations: the plans' launches, on a stream. */
#include "cuda/operations.h"

#include "device/launcher.h"
#include "sums/problem.h"

typedef const void *kernel_finder(enum kernel kernel, int type);
#include "cuda/finders.inc"

static lb_status launch(void *stream, const struct launch *l)
{
    const void *values[MAX_ARGUMENTS];
    struct grid grid = {{(size_t)l->groups[0], (size_t)l->groups[1], (size_t)l->groups[2]},
                        threads_of(l->kernel),
                        0};
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        values[i] = l->arguments[i].value;
        grid.room += values[i] ? 0 : l->arguments[i].size;
    }
    return lb_cuda_launch(stream, finders[l->kernel](l->kernel, l->type), grid, (void **)values);
}

static lb_status allocate(void *stream, size_t size, int fill, void **memory)
{
    return lb_cuda_allocate(stream, size, fill, memory);
}

static void *spare(void *stream, size_t size, int fill)
{
    return lb_cuda_spare(stream, size, fill);
}

static lb_status release(void *stream, void *memory, lb_status so_far)
{
    return lb_cuda_free(stream, memory, so_far);
}

/* The multiprocessors of a large GPU. */
static int units(void *stream) { return (void)stream, 128; }
static bool has_f64(void *stream) { return (void)stream, true; }

static const struct driver driver = {launch, allocate,      spare, release,
                                     NULL,   lb_cuda_noted, units, has_f64};

lb_status lb_cuda_perform(lb_cuda_stream stream, lb_status checked, const struct problem *p)
{
    return checked ? lb_cuda_noted(checked)
                   : lb_launch_problem(p, &(struct launcher){&driver, stream});
}

lb_status lb_cuda_compute(lb_cuda_stream stream, const lb_request *request)
{
    return lb_launch_request(request, &(struct launcher){&driver, stream});
}

lb_status lb_cuda_reduce(lb_cuda_stream stream, const lb_reduction *reduction, const void *x,
                         const void *y, void *out)
{
    struct problem p;
    const struct strided arrays[] = {{.data = (void *)x}, {.data = (void *)y}, {.data = out}};
    return lb_cuda_perform(stream, problem_of_reduction(reduction, arrays, &p), &p);
}
