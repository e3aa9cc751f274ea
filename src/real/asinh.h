/* asinh |x|, with its sign. Error: asinh_core's 0.14 ulp and the final half. */
#pragma once

#include "real/asinh_core.h"

INLINE real real_asinh(real x, mask *rare)
{
    *rare = beyond(x, ASINH_LOG_ONLY);
    dword s = widen(abs(x));
    return flip_sign(asinh_core(s, asinh_by_log(s, cosh_from_sinh(s))), x);
}

INLINE real real_asinh_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return canonical(x);
}

RARE real real_asinh_rare(real x) { return canonical(flip_sign(log_of_twice(abs(x)), x)); }
