/* What asinh and acosh share: their form for large arguments. */
#pragma once

#include "real/log_core.h"

/* Above this x^2 could overflow, and asinh x and acosh x have long been log 2x. */
#define ASINH_LOG_ONLY POW2(EMAX / 2)

/* log 2x for a positive normal x, even where 2x overflows; otherwise as log x. */
INLINE real log_of_twice(real x)
{
    return log_special(x, rounded(log_core(bits(x) + BIT(FRACTION))));
}
