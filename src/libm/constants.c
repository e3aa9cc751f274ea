/* <lastbit/libm_builtins.h> makes from these a 1 that the compiler cannot see. */
#include <lastbit/types.h>

LB_API const float lb_minus_zero_f32_ = -0.0F;
LB_API const double lb_minus_zero_f64_ = -0.0;
