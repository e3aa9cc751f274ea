/* The solves and products: the launches of device/plan.h and device/product_plan.h, on a stream. */
#include "cuda/launches.h"
#include "device/plan.h"
#include "device/product_plan.h"

/* The multiprocessors of a large GPU. */
enum { UNITS = 128 };

static lb_status launch(const struct launcher *l, enum kernel kernel, unsigned groups, int count,
                        const struct argument arguments[])
{
    const void *values[MAX_ARGUMENTS];
    for (int i = 0; i < count; i++)
        values[i] = arguments[i].value;
    const void *code = kernel <= MATRIX_KERNEL ? lb_solve_kernel(l->type, kernel)
                                               : lb_product_kernel(l->type, kernel);
    return lb_cuda_launch(l->queue, code, groups, threads_of(kernel), (void **)values);
}

static lb_status solve(lb_cuda_stream stream, int type, const struct request *r)
{
    lb_status status = lb_cuda_noted(check_request(r));
    return status || is_empty(r)
               ? status
               : lb_launch_all(r, 0, 0, &(struct launcher){launch, stream, type, UNITS});
}

#define DEFINE(routine, type, parameters)                 \
    lb_status lb_cuda_##routine##_##type parameters       \
    {                                                     \
        const struct request r = REQUEST_##routine(type); \
        return solve(stream, TYPE_##type, &r);            \
    }

LB_SOLVE_TYPES_(LB_CUDA_SOLVES_, DEFINE)

lb_status lb_cuda_multiply(lb_cuda_stream stream, const struct product_request *r)
{
    struct product p = {0};
    lb_status status = lb_cuda_noted(product_of(r, &p));
    if (status || !has_entries(&p.shape))
        return status;
    return lb_launch_product(&p, &(struct launcher){launch, stream, kernel_type(r->type), UNITS});
}

lb_status lb_cuda_factor(lb_cuda_stream stream, const struct factor_request *r)
{
    lb_status status = lb_cuda_noted(check_factor_request(r));
    return status ? status
                  : lb_launch_factor(r, &(struct launcher){launch, stream, r->type, UNITS});
}
