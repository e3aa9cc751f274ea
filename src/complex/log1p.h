/* log(1 + z), with 1 + x as a double word. Beside |1 + z| = 1, t is 2x + x^2 + y^2. The special
   values are those of log(1 + z). log_core.h derives the error, which is largest for a subnormal
   part.

   Budget: 0.76 ulp. */
#pragma once

#include "complex/log_core.h"

INLINE cplx complex_log1p(cplx z, mask *rare)
{
    dword x = two_sum(K(1.0), z.re), norm = dw_norm(x, abs(z.im));
    *rare = complex_log_is_rare(norm, z.im);
    log_parts w = {dw_log(norm), dw_angle(widen(abs(z.im)), x)};
    return log_rounded(w, z.im);
}

INLINE cplx complex_log1p_wider(cplx z, mask *rare)
{
    dword norm = dw_norm(two_sum(K(1.0), z.re), abs(z.im));
    return log_mended(complex_log1p(z, rare), norm, z.im, z.re + z.re, z.re, widen(K(1.0)), rare);
}

INLINE cplx complex_log1p_everyday(cplx z, mask *known)
{
    return log_at_limits(make_cplx(K(1.0) + z.re, z.im), widen(K(1.0)), known);
}

RARE cplx complex_log1p_rare(cplx z)
{
    return any_log(two_sum(K(1.0), z.re), z.im, z.re + z.re, z.re, widen(K(1.0)));
}
