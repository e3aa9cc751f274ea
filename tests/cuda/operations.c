/* places.c on CUDA. Every third call goes through a graph, which could not capture a wait, and in
   which a long solve has no relay. */
#include "helpers/cuda_support.h"
#include "operations/places.h"

static cudaStream_t stream;

#define CALL(name, ...) lb_cuda_##name(stream, __VA_ARGS__)
#define AT(T, x) (T *)start_of(&(x), 0) /* NOLINT(bugprone-macro-parentheses) */
#include "operations/typed_calls.h"

static void *copy_in(const struct subject *s, void *from, size_t size)
{
    (void)s;
    return copy_on_device(from, size);
}

static void copy_out(const struct subject *s, void *buffer, void *to, size_t size)
{
    (void)s;
    must(cudaMemcpy(to, buffer, size, cudaMemcpyDeviceToHost));
    must(cudaFree(buffer));
}

const struct device *open_place(void)
{
    static const struct device copies = {copy_in, copy_out, NULL};
    puts(first_gpu().name);
    must(cudaStreamCreate(&stream));
    return &copies;
}

/* A sum that is long enough for a workspace always goes through a graph, since `verify` has none.
 */
void compute_there(const struct test_case *c, enum route route)
{
    static int calls;
    const bool is_captured = ++calls % 3 == 0 || (c->f->kind == A_SUM && c->p.size[0] > 8192);
    struct request_room room;
    if (is_captured)
        start_graph(stream);
    succeeds(route ? typed_call(&c->p, route) : CALL(compute, request_of(c, &room)));
    if (is_captured)
        run_graph(stream);
    must(cudaStreamSynchronize(stream));
}
