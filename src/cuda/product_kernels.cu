/* The kernels of device/products.h, by type. */
#include <lastbit/device.h>

#include "cuda/launches.h"
#include "device/product_kernels.h"

#define KERNELS(unused, type, T)                                                 \
    {ADDRESS(lb_large_tile_kernel_##type), ADDRESS(lb_small_tile_kernel_##type), \
     ADDRESS(lb_factor_kernel_##type)},
#define ADDRESS reinterpret_cast<const void *>

const void *lb_product_kernel(int type, enum kernel kernel)
{
    const void *kernels[][3] = {LB_SOLVE_TYPES_(KERNELS, )};
    return kernels[type - LB_TYPE_F32][kernel - LARGE_TILE_KERNEL];
}
