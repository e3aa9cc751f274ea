/* How liblastbit_opencl and liblastbit_cuda run a product or a Cholesky factorisation. */
#pragma once

#include "device/launcher.h"
#include "solve/factor.h"

/* The type of the kernels that serve a type of input. */
INLINE int kernel_type(int type) { return type < LB_TYPE_F32 ? LB_TYPE_F32 : type; }

/* Each makes every launch for valid arguments. The product must have entries. */
lb_status lb_launch_product(const struct product *p, const struct launcher *l);
lb_status lb_launch_factor(const struct factor_request *r, const struct launcher *l);

/* A weighted sum of rows in f32 or f64, as weighted_sums.h has it. It has no factors, and all of
   its diagonals must be wanted. */
lb_status lb_launch_weighted(const struct product *p, const struct launcher *l);
