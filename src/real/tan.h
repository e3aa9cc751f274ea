/* The tangent. With x = k pi/16 + r and t = tan r,

       tan x = (s + c t) / (c - s t),

   where s and c are floats whose ratio is tan(k pi/16) to many more digits than they have. t, the
   numerator and the denominator are double words.

   Error: t - r is under 1/300 of t, so with the fit and the reduction t is good to 0.08 ulp. The
   ratio adds 0.03, a large f32 angle's reduction 0.13, and the quotient its final half. The proof
   in f64 is a little closer than that sum.

   Budget: 0.74 ulp in f32, 0.6 ulp in f64. */
#pragma once

#include "arith/polynomial.h"
#include "arith/tiny.h"
#include "real/reduce_angle.h"

#define TAN_HALVINGS 3

/* Each row holds s and c. */
// sollya: rows(tan_row)
TABLE tan_rows[] = {
#if F32
    0x0p0f,          0x1p0f,          0x1.8f8ba6p-3f, 0x1.f629a8p-1f,  0x1.87deccp-2f,
    0x1.d9078p-1f,   0x1.1c73e2p-1f,  0x1.a9b6a8p-1f, 0x1.6a09e6p-1f,  0x1.6a09e6p-1f,
    0x1.a9b6a8p-1f,  0x1.1c73e2p-1f,  0x1.d9078p-1f,  0x1.87deccp-2f,  0x1.f629a8p-1f,
    0x1.8f8ba6p-3f,  0x1p0f,          0x0p0f,         0x1.f628eep-1f,  -0x1.8f8b12p-3f,
    0x1.d9062ep-1f,  -0x1.87ddb4p-2f, 0x1.a9b4fp-1f,  -0x1.1c72bcp-1f, 0x1.6a09e6p-1f,
    -0x1.6a09e6p-1f, 0x1.1c72bcp-1f,  -0x1.a9b4fp-1f, 0x1.87ddb4p-2f,  -0x1.d9062ep-1f,
    0x1.8f8b12p-3f,  -0x1.f628eep-1f,
#else
    0x0p0,
    0x1p0,
    0x1.8f8b83c69a62cp-3,
    0x1.f6297cff75cdap-1,
    0x1.87de2a6aea966p-2,
    0x1.d906bcf328d4ap-1,
    0x1.1c73b39ae6936p-1,
    0x1.a9b66290ea247p-1,
    0x1.6a09e667f3bcdp-1,
    0x1.6a09e667f3bcdp-1,
    0x1.a9b66290ea247p-1,
    0x1.1c73b39ae6936p-1,
    0x1.d906bcf328d4ap-1,
    0x1.87de2a6aea966p-2,
    0x1.f6297cff75cdap-1,
    0x1.8f8b83c69a62cp-3,
    0x1p0,
    0x0p0,
    0x1.f6297cff75c7dp-1,
    -0x1.8f8b83c69a5e2p-3,
    0x1.d906bcf328ca1p-1,
    -0x1.87de2a6aea8dap-2,
    0x1.a9b66290ea16ep-1,
    -0x1.1c73b39ae68a5p-1,
    0x1.6a09e667f3bcdp-1,
    -0x1.6a09e667f3bcdp-1,
    0x1.1c73b39ae68a5p-1,
    -0x1.a9b66290ea16ep-1,
    0x1.87de2a6aea8dap-2,
    -0x1.d906bcf328ca1p-1,
    0x1.8f8b83c69a5e2p-3,
    -0x1.f6297cff75c7dp-1,
#endif
};

// sollya: fit(tan(x), x, degrees(3, pick(5, 11), 2), [0; 0.105])
TABLE tan_poly[] = {
#if F32
    /* relative error 2^-28.4 */
    0x1.555496p-2f,
    0x1.12c5ecp-3f,
#else
    /* relative error 2^-57.9 */
    0x1.555555555565dp-2, 0x1.111111106ba5dp-3, 0x1.ba1ba5f04f5abp-5,
    0x1.66494bdbcaaf2p-6, 0x1.2649cc98bd846p-7,
#endif
};

INLINE real tan_of(angle a)
{
    real z = flushed_square(a.r.hi, 3), row[2];
    dword t = fast_two_sum(a.r.hi, fma(a.r.hi * z, polynomial(z, tan_poly), a.r.lo));
    lookup_row(tan_rows, 2, a.quadrant, 2, row);
    dword above = fast_two_fma(row[1], t.hi, row[0]), under = fast_two_fma(-row[0], t.hi, row[1]);
    above.lo = fma(row[1], t.lo, above.lo);
    under.lo = fma(-row[0], t.lo, under.lo);
    return rounded_quotient(above, under, K(1.0) / under.hi);
}

INLINE real real_tan(real x, mask *rare)
{
    *rare = beyond(x, ANGLE_MODERATE);
    return flip_sign(tan_of(reduce_in_steps(widen(abs(x)), TAN_HALVINGS)), x);
}

INLINE real real_tan_wider(real x, mask *rare)
{
    return flip_sign(tan_of(reduce_large(abs(x), TAN_HALVINGS, rare)), x);
}

INLINE real real_tan_everyday(real x, mask *known)
{
    *known = invert(is_finite(x));
    return QUIET_NAN;
}

RARE real real_tan_rare(real x)
{
    return canonical(flip_sign(tan_of(reduce_any(abs(x), TAN_HALVINGS)), x));
}
