/* The kernels of the solves and products, on a queue. */
#include "opencl/programs.h"

static const char solves[] =
#include "device/solve_kernels_text.inc"
    ;

static const char products[] =
#include "device/product_kernels_text.inc"
    ;

#define RECIPE(kind, text, group, type, bits)                                              \
    {                                                                                      \
        "lb_" #kind "_kernel_" #type, {"#define LB_WANTS_" #type "\n", text}, bits, group, \
            "#define LB_ONLY_BITS_ " #bits "\n"                                            \
    }
#define RECIPES(type, bits)                                           \
    {                                                                 \
        RECIPE(vector, solves, LB_GROUP_SIZE, type, bits),            \
            RECIPE(matrix, solves, LB_GROUP_SIZE, type, bits),        \
            RECIPE(large_tile, products, LB_LARGE_GROUP, type, bits), \
            RECIPE(small_tile, products, LB_SMALL_GROUP, type, bits), \
            RECIPE(factor, products, LB_FACTOR_GROUP, type, bits)     \
    }

static const struct recipe recipes[][FACTOR_KERNEL + 1] = {RECIPES(f32, 32), RECIPES(f64, 64),
                                                           RECIPES(cf32, 32), RECIPES(cf64, 64)};

static lb_status launch(const struct launcher *l, enum kernel kernel,
                        const unsigned groups[GRID_AXES], int count,
                        const struct argument arguments[])
{
    const size_t items[] = {(size_t)groups[0] * threads_of(kernel), groups[1], groups[2]};
    return lb_cl_enqueue(l->queue, &recipes[l->type - LB_TYPE_F32][kernel], items, count,
                         arguments);
}

/* If the queue is bad, the first launch says so. */
struct launcher lb_cl_launcher(struct chain *c, int type)
{
    cl_device_id device = NULL;
    cl_uint units = 1;
    if (!clGetCommandQueueInfo(c->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL))
        clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    return (struct launcher){launch, c, type, (int)units, NULL};
}
