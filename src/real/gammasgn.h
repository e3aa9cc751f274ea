/* The sign of the gamma function, as +1 or -1. As in SciPy, it is that of a zero argument, and NaN
   at the other poles and at -inf. */
#pragma once

#include "real/gamma_core.h"

INLINE real real_gammasgn(real x)
{
    return choose(either(is_nan(x), is_negative_whole(x)), QUIET_NAN,
                  with_sign(K(1.0), sign_of_gamma(x)));
}
