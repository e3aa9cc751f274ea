/* log z / log 10. log_core.h derives the error, which is largest for a subnormal part.

   Budget: 0.76 ulp. */
#pragma once

#include "complex/log_core.h"
#include "real/log10.h"

INLINE cplx complex_log10(cplx z, mask *rare)
{
    return log_times(log_moderate(z, rare), z.im, DWORD(log10_e));
}

INLINE cplx complex_log10_wider(cplx z, mask *rare)
{
    return log_mended_times(complex_log10(z, rare), z, DWORD(log10_e), rare);
}

INLINE cplx complex_log10_everyday(cplx z, mask *known)
{
    return log_at_limits(z, DWORD(log10_e), known);
}

RARE cplx complex_log10_rare(cplx z) { return any_log_times(z, DWORD(log10_e)); }
