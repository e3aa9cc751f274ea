/* device_solves.c on CUDA. Every third solve goes through a graph, where a long one has no relay.
 */
#include <lastbit/cuda.h>

#include "helpers/cuda_support.h"
#include "helpers/device_solves.h"

void solve_on_device(const struct type *t, struct call c, const void *scale, struct array a,
                     struct array b)
{
    static cudaStream_t stream;
    static int calls;
    if (!stream) {
        puts(first_gpu().name);
        must(cudaStreamCreate(&stream));
    }
    void *on_a = copy_on_device(a.start, a.size), *on_b = copy_on_device(b.start, b.size);
    lb_status status = LB_SUCCESS;
    const bool is_captured = ++calls % 3 == 0;
    if (is_captured)
        start_graph(stream);
#define CALL(name, ...) lb_cuda_##name(stream, __VA_ARGS__)
#define IN_TYPE(unused, type, T) SOLVE_IN(type, T, CALL, (T *)on_a + a.offset, (T *)on_b + b.offset)
    LB_SOLVE_TYPES_(IN_TYPE, )
    succeeds(status);
    if (is_captured)
        run_graph(stream);
    must(cudaMemcpy(b.start, on_b, b.size, cudaMemcpyDeviceToHost));
    must(cudaFree(on_a));
    must(cudaFree(on_b));
}
