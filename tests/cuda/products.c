/* device_products.c on CUDA. */
#include <lastbit/cuda.h>

#include "helpers/cuda_support.h"
#include "helpers/product_cases.h"

const int64_t busy_members = 16;

void run_on_device(const struct product_case *p)
{
    static cudaStream_t stream;
    if (!stream) {
        puts(first_gpu().name);
        must(cudaStreamCreate(&stream));
    }
    void *a = copy_on_device(p->a.start, p->a.size), *b = copy_on_device(p->b.start, p->b.size);
    void *c = copy_on_device(p->c.start, p->c.size);
    lb_status status = LB_BAD_TYPE;
#define CALL(name, ...) lb_cuda_##name(stream, __VA_ARGS__)
#define AT(T, x) ((T *)(x) + p->x.offset) /* NOLINT(bugprone-macro-parentheses) */
    RUN_CASE(CALL, AT)
    succeeds(status);
    must(cudaMemcpy(p->b.start, b, p->b.size, cudaMemcpyDeviceToHost));
    must(cudaMemcpy(p->c.start, c, p->c.size, cudaMemcpyDeviceToHost));
    must(cudaFree(a));
    must(cudaFree(b));
    must(cudaFree(c));
}
