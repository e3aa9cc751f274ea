/* The kernels of device/solves.h, by type. */
#include <lastbit/device.h>

#include "cuda/launches.h"
#include "device/solve_kernels.h"

#define KERNELS(unused, type, T)                                                 \
    const void *lb_solve_kernel_##type(bool matrix)                              \
    {                                                                            \
        return reinterpret_cast<const void *>(matrix ? lb_matrix_kernel_##type   \
                                                     : lb_vector_kernel_##type); \
    }

LB_SOLVE_TYPES_(KERNELS, )
