/* The solves and products: the launches of device/plan.h and device/product_plan.h, on a stream. */
#include "cuda/binding.h"
#include "cuda/launches.h"
#include "device/plan.h"
#include "device/product_plan.h"

/* The multiprocessors of a large GPU. */
enum { UNITS = 128 };

static const void *code_of(enum kernel kernel, int type)
{
    if (kernel == WEIGHTED_SUM_KERNEL)
        return lb_weighted_sum_kernel(type == LB_TYPE_F64);
    return kernel <= MATRIX_KERNEL ? lb_solve_kernel(type, kernel)
                                   : lb_product_kernel(type, kernel);
}

static lb_status launch(const struct launcher *l, enum kernel kernel,
                        const unsigned groups[GRID_AXES], int count,
                        const struct argument arguments[])
{
    const void *values[MAX_ARGUMENTS];
    struct grid grid = {{groups[0], groups[1], groups[2]}, threads_of(kernel), 0};
    for (int i = 0; i < count; i++) {
        values[i] = arguments[i].value;
        grid.room += values[i] ? 0 : arguments[i].size;
    }
    return lb_cuda_launch(l->queue, code_of(kernel, l->type), grid, (void **)values);
}

static struct launcher launcher_for(lb_cuda_stream stream, int type)
{
    return (struct launcher){launch, stream, kernel_type(type), UNITS, NULL};
}

static lb_status solve(lb_cuda_stream stream, int type, const struct request *r)
{
    lb_status status = lb_cuda_noted(check_request(r));
    if (status || is_empty(r))
        return status;
    struct launcher l = launcher_for(stream, type);
    l.relay = lb_cuda_spare(stream, lb_relay_size(r), 0xff);
    return lb_cuda_free(stream, l.relay, lb_launch_all(r, 0, 0, &l));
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
    const struct launcher l = launcher_for(stream, r->type);
    return lb_launch_product(&p, &l);
}

lb_status lb_cuda_factor(lb_cuda_stream stream, const struct factor_request *r)
{
    const struct launcher l = launcher_for(stream, r->type);
    lb_status status = lb_cuda_noted(check_factor_request(r));
    return status ? status : lb_launch_factor(r, &l);
}

lb_status lb_cuda_weigh_(lb_cuda_stream stream, const lb_product *shape, const void *a,
                         const void *b, void *c)
{
    const struct launcher l = launcher_for(stream, shape->type);
    struct product p = {*shape, a, b, c, NULL, NULL};
    p.shape.lowest = -shape->m;
    p.shape.highest = shape->n;
    return lb_launch_weighted(&p, &l);
}
