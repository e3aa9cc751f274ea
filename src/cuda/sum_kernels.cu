/* The kernels of device/sums.h, by precision. */
#include <lastbit/device.h>

#include "cuda/launches.h"
#include "device/sum_kernels.h"

const void *lb_sum_kernel(bool softmax, bool wide)
{
    if (softmax)
        return reinterpret_cast<const void *>(wide ? lb_softmax_kernel_f64 : lb_softmax_kernel_f32);
    return reinterpret_cast<const void *>(wide ? lb_sum_kernel_f64 : lb_sum_kernel_f32);
}
