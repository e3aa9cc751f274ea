/* The natural logarithm. log_core.h derives the error, which is largest for a subnormal part.

   Budget: 0.76 ulp. */
#pragma once

#include "complex/log_core.h"

INLINE cplx complex_log(cplx z, mask *rare) { return log_rounded(log_moderate(z, rare), z.im); }

INLINE cplx complex_log_wider(cplx z, mask *rare)
{
    return log_mended_times(complex_log(z, rare), z, widen(K(1.0)), rare);
}

INLINE cplx complex_log_everyday(cplx z, mask *known)
{
    return log_at_limits(z, widen(K(1.0)), known);
}

RARE cplx complex_log_rare(cplx z) { return any_log_times(z, widen(K(1.0))); }
