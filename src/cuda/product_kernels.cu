/* The kernels of the products and of Cholesky, by type. */
#include <lastbit/device.h>

#include "cuda/launches.h"
#include "device/product_kernels.h"

#define KERNELS(unused, type, T)                                                 \
    {ADDRESS(lb_large_tile_kernel_##type), ADDRESS(lb_small_tile_kernel_##type), \
     ADDRESS(lb_factor_kernel_##type)},
#define ADDRESS reinterpret_cast<const void *>

const void *lb_product_kernel(int type, enum kernel kernel)
{
    if (kernel == WEIGHTED_TILE_KERNEL)
        return ADDRESS(lb_weighted_tile_kernel);
    const void *kernels[][3] = {LB_SOLVE_TYPES_(KERNELS, )};
    return kernels[type - LB_TYPE_F32][kernel - LARGE_TILE_KERNEL];
}
