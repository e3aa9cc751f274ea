/* device_sums.c on CUDA. The general call goes through a graph, which could not capture a wait. */
#include <stdbool.h>

#include <lastbit/cuda.h>

#include "helpers/cuda_support.h"
#include "helpers/device_sums.h"

static struct span copy_of(struct span s)
{
    s.start = s.start ? copy_on_device(s.start, s.size) : NULL;
    return s;
}

static void reduce_in_graph(cudaStream_t stream, const lb_reduction *r, void *const at[3])
{
    start_graph(stream);
    succeeds(lb_cuda_reduce(stream, r, at[0], at[1], at[2]));
    run_graph(stream);
}

static void run(const struct sum_case *c, bool named)
{
    static cudaStream_t stream;
    if (!stream) {
        puts(first_gpu().name);
        must(cudaStreamCreate(&stream));
    }
    struct span x = copy_of(c->x), y = copy_of(c->y), out = copy_of(c->out);
    void *const at[] = {first_element(x, c->r.type), first_element(y, c->r.type),
                        first_element(out, c->r.result_type)};
    if (named)
        succeeds(lb_cuda_dot_f32_columns(stream, (size_t)c->r.n, (size_t)c->r.lines, at[0],
                                         (size_t)c->r.x.element, at[1], (size_t)c->r.y.element,
                                         at[2]));
    else
        reduce_in_graph(stream, &c->r, at);
    must(cudaMemcpy(c->out.start, out.start, c->out.size, cudaMemcpyDeviceToHost));
    must(cudaFree(x.start));
    must(cudaFree(y.start));
    must(cudaFree(out.start));
}

void reduce_on_device(const struct sum_case *c) { run(c, false); }
void dot_columns_on_device(const struct sum_case *c) { run(c, true); }
