/* log z / log 2. log_core.h derives the error, which is largest for a subnormal part.

   Budget: 0.76 ulp. */
#pragma once

#include "complex/log_core.h"
#include "real/log2.h"

INLINE cplx complex_log2(cplx z, mask *rare)
{
    return log_times(log_moderate(z, rare), z.im, DWORD(log2_e));
}

INLINE cplx complex_log2_wider(cplx z, mask *rare)
{
    return log_mended_times(complex_log2(z, rare), z, DWORD(log2_e), rare);
}

INLINE cplx complex_log2_everyday(cplx z, mask *known)
{
    return log_at_limits(z, DWORD(log2_e), known);
}

RARE cplx complex_log2_rare(cplx z) { return any_log_times(z, DWORD(log2_e)); }
