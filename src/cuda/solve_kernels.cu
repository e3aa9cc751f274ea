/* The kernels of the solves, by type. */
#include <lastbit/device.h>

#include "cuda/launches.h"
#include "device/solve_kernels.h"

#define KERNELS(unused, type, T) \
    {ADDRESS(lb_vector_kernel_##type), ADDRESS(lb_matrix_kernel_##type)},
#define ADDRESS reinterpret_cast<const void *>

const void *lb_solve_kernel(int type, enum kernel kernel)
{
    const void *kernels[][2] = {LB_SOLVE_TYPES_(KERNELS, )};
    return kernels[type - LB_TYPE_F32][kernel - VECTOR_KERNEL];
}
