/* The inverse of the normal distribution function Phi. With y = 2 x - 1, it is

       sqrt 2 erfinv y = sqrt 2 y G(w),    w = -log(4 x (1 - x)),

   with erfinv.h's G. y and 1 - x are exact as double words. Below 2^NDTRI_FAR, where G's table
   ends, L = -log x gives the result's square as 2 L - log L - P(log L). P is near to log(4 pi).

   Error: G is normalised, so the products add only a few u^2 to its error. In f32 that is largest
   at w = 2.99. The slope's roundings add 0.09 u there, the step's 0.154 u, the low word of w
   0.01 u, the fit 0.017 u, and the logarithm 0.01 u: 0.29 ulp. In f64 it is erfinv.h's 0.19 ulp.

   In the far tail, P is under 4. Its first coefficient, its last step and its sum with the low word
   are rounded by 2u each, and the fit and the rest add under 4u. The square is above 29, so that is
   0.12 ulp of its root. Each path has the final half too, and no result is subnormal.

   Budget: 0.79 ulp in f32, 0.69 ulp in f64. */
#pragma once

#include "real/erfinv.h"

#define NDTRI_FAR PICK(-25, -85)

// sollya: words(sqrt(2))
TABLE root_two[] = {
#if F32
    0x1.6a09e6p0f,
    0x1.9fcef4p-26f,
#else
    0x1.6a09e667f3bcdp0,
    -0x1.bdd3413b26456p-54,
#endif
};

/* P, in log L less this. */
#define NDTRI_CENTRE K(PICK(3.75, 5.375))

// sollya: interpolated(ndtri_rest, pick(3.75, 5.375), -pick(0.91, 1.31), pick(0.91, 1.25), pick(5, 15))
TABLE ndtri_far_poly[] = {
#if F32
    /* absolute error 2^-22.8 */
    0x1.3d627cp1f, 0x1.4aaef2p-5f,   -0x1.e595bcp-7f,
    0x1.a860fp-9f, -0x1.ac7116p-12f, 0x1.b40d94p-17f,
#else
    /* absolute error 2^-55.3 */
    0x1.4235ec52aecd5p1,    0x1.78865c8d1c673p-7,   -0x1.2f69d85d68528p-8,  0x1.352fd09ee9ab2p-10,
    -0x1.b1eb4f8addc14p-13, 0x1.9da48737e0b7cp-16,  -0x1.99a8d44b4ff18p-20, -0x1.d40aa2b68ccb9p-24,
    0x1.8f2202270e0cp-25,   -0x1.f407339edb4e9p-28, 0x1.5fdb29e8c7453p-31,  0x1.88a72fb4a9edep-38,
    -0x1.06d84745adfe8p-36, 0x1.d87fae1260ap-39,    -0x1.a09a3e92c8032p-42, -0x1.33d122d03b903p-50,
#endif
};

INLINE real real_ndtri(real x, mask *rare)
{
    *rare = outside(x, NDTRI_FAR, 0);
    x = choose(*rare, K(0.5), x);
    dword w = dw_negate(dw_log(dw_times(fast_two_sum(K(1.0), -x), K(4.0) * x)));
    dword y = fast_two_sum(K(-1.0), x + x);
    return rounded_product(dw_mul(DWORD(root_two), y), normalised(erfinv_ratio(w)));
}

INLINE real real_ndtri_everyday(real x, mask *known)
{
    *known = invert(both(gt(x, K(0.0)), lt(x, K(1.0))));
    return choose(is_zero(x), -INF, choose(eq(x, K(1.0)), INF, QUIET_NAN));
}

RARE real real_ndtri_rare(real x)
{
    mask known;
    real limit = real_ndtri_everyday(x, &known);
    real tail = choose(known, POW2(NDTRI_FAR), min(x, POW2(NDTRI_FAR)));
    dword l = normalised(dw_negate(log_core(normal_pattern(tail)))), log_l = dw_log(l);
    real rest = polynomial((log_l.hi - NDTRI_CENTRE) + log_l.lo, ndtri_far_poly);
    dword square = dw_fast_add(dw_rescaled(l, K(2.0)), dw_negate(log_l));
    return choose(known, limit, -rounded(dw_sqrt(normalised(dw_plus_low(square, -rest)))));
}
