/* <lastbit/libm_builtins.h> adds these to arguments, to hide them from the compiler. */
#include <lastbit/types.h>

LB_API const float lb_minus_zero_f32_ = -0.0F;
LB_API const double lb_minus_zero_f64_ = -0.0;
