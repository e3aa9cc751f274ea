/* The kernels of the sums, by precision. */
#include <lastbit/device.h>

#include "cuda/launches.h"
#include "device/sum_kernels.h"

#define ADDRESS reinterpret_cast<const void *>
#define KERNEL(name) (wide ? ADDRESS(lb_##name##_kernel_f64) : ADDRESS(lb_##name##_kernel_f32))

const void *lb_sum_kernel(enum lb_sum_family family, bool wide)
{
    const void *kernels[] = {KERNEL(sum), KERNEL(softmax), KERNEL(variance)};
    return kernels[family];
}

const void *lb_weighted_sum_kernel(bool wide) { return KERNEL(weighted_sum); }
