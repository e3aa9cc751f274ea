/* asinh s = log(s + sqrt(1 + s^2)), where s is a double word.

   Error: dw_sqrt leaves 0.004 u of the root, and so at most 0.004 u in the logarithm. That is
   0.065 u of the result at s = 1/16, and dw_log adds 0.1 u: 0.17 u in all. Below 1/16 the root's
   share would grow, so a series takes over. Its terms after the first are under 1/1500 of the
   result, so their roundings, the low word of s that they lack, and the fit come to 0.02 u. */
#pragma once

#include "real/log_core.h"

// sollya: fit(asinh(x), x, degrees(3, pick(5, 11), 2), [0; 1/16])
TABLE asinh_poly[] = {
#if F32
    /* relative error 2^-33.1 */
    -0x1.55552ep-3f,
    0x1.32352p-4f,
#else
    /* relative error 2^-64.6 */
    -0x1.5555555555547p-3, 0x1.333333331a23ep-4,  -0x1.6db6da88995a7p-5,
    0x1.f1c387612400fp-6,  -0x1.6b4876406e95bp-6,
#endif
};

/* cosh u = sqrt(1 + s^2), for s under 2^(EMAX/2). */
INLINE dword cosh_from_sinh(dword s)
{
    real square = fma(s.hi, s.hi, K(1.0));
    dword excess = fast_two_sum(-square, K(1.0));
    real lo = fma(s.hi, s.hi, excess.hi) + excess.lo;
    return dw_sqrt(make_dword(square, fma(s.hi + s.hi, s.lo, lo)));
}

INLINE dword asinh_by_log(dword s, dword cosh_u) { return dw_log(dw_fast_add(cosh_u, s)); }

/* asinh s, rounded, for s >= 0, given asinh_by_log's value. */
INLINE real asinh_core(dword s, dword by_log)
{
    real s2 = s.hi * s.hi;
    real series = s.hi + fma(s2 * s.hi, polynomial(s2, asinh_poly), s.lo);
    return choose(lt(s.hi, K(0x1p-4)), series, rounded(by_log));
}
