#include "blas/kernels.h"

#define TYPES(X) X(f32) X(f64) X(cf32) X(cf64)
#define DECLARE_BUILD(build, name, bytes, type) \
    extern const struct blas_kernels lb_blas_kernels_##type##_##build;
#define DECLARE_SUM(build, ...) quick_sum_kernel lb_quick_sum_##build;
#define DECLARE(type) LB_BUILDS(DECLARE_BUILD, type)
#define ENTRY(build, name, bytes, prefix) &prefix##build,
#define LIST(type) {LB_BUILDS(ENTRY, lb_blas_kernels_##type##_)},

TYPES(DECLARE)
LB_BUILDS(DECLARE_SUM, )

const struct blas_kernels *const lb_blas_kernels[][LB_BUILD_COUNT] = {TYPES(LIST)};
quick_sum_kernel *const lb_quick_sums[] = {LB_BUILDS(ENTRY, lb_quick_sum_)};
