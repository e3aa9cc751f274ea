/* What sinh and cosh share. With 0 <= x <= EXP_NORMAL and x = k log 2 + r,

       sinh x = A cosh r + B sinh r,    cosh x = B cosh r + A sinh r,

   where A and B are 2^(k-1) -+ 2^(-k-1). Once the second power is too small to fit beside the
   first, it is left out of both, and its term is taken to first order in r.

   Error: the terms of degree 0 and 1 in r are summed exactly. With z = r^2 <= 0.121, what is left
   is a z C(z) + b r z S(z), where a and b are A and B in one order or the other. Each rounding is
   at most half an ulp of what it rounds, and all are largest at r = -log(2)/2, where the result is
   least. There they come to these ulps of the result:

                                      sinh, k = 1    k >= 2
       r, rounded, in both series        0.095        0.08
       z                                 0.039        0.03
       C(z)                              0.09         0.065
       a z                               0.063        0.068
       the sum of both series            0.063        0.032
       the odd series' five roundings    0.052        0.02
       the fits                          0.01         0.01
       in all                            0.42         0.31

   Where the second power is left out, a z is exact, and the entry for it is that power's missing
   term in r^2. The other cases, which are k = 0 and cosh at k = 1, have under 0.2. */
#pragma once

#include "real/exp_core.h"

// sollya: fit(sinh(x), x, degrees(3, pick(7, 11), 2), [0; 0.3466])
TABLE sinh_poly[] = {
#if F32
    /* relative error 2^-34.1 */
    0x1.555556p-3f,
    0x1.110fe2p-7f,
    0x1.a28f48p-13f,
#else
    /* relative error 2^-61.6 */
    0x1.5555555555559p-3,  0x1.111111110f657p-7,  0x1.a01a01b001d5dp-13,
    0x1.71ddf81582886p-19, 0x1.af5f1e87c2ac6p-26,
#endif
};

// sollya: fit(cosh(x), 1, degrees(2, pick(6, 12), 2), [0; 0.3466])
TABLE cosh_poly[] = {
#if F32
    /* relative error 2^-33.2 */
    0x1p-1f,
    0x1.5554e4p-5f,
    0x1.6d5148p-10f,
#else
    /* relative error 2^-69.9 */
    0x1p-1,
    0x1.5555555555558p-5,
    0x1.6c16c16c15011p-10,
    0x1.a01a01ad73a08p-16,
    0x1.27e4cc30de28p-22,
    0x1.1f8ba2cf6746ap-29,
#endif
};

typedef struct {
    exp_reduced at;
    real odd, even; /* A and B */
    real left_out;  /* of 2^(-k-1) */
} hyperbolic_parts;

INLINE hyperbolic_parts hyperbolic_reduce(real x)
{
    real k;
    exp_reduced at = exp_reduce_octaves(x, EMAX - 1, &k);
    real up = from_bits(at.k << FRACTION), down = from_bits(2 * POW2_BITS(-1) - bits(up));
    real even = up + down, kept = even - up;
    hyperbolic_parts h = {at, up - kept, even, down - kept};
    return h;
}

/* a cosh r + b sinh r + c (1 - r). */
INLINE real hyperbolic_sum(exp_reduced at, real a, real b, real c)
{
    dword head = fast_two_fma(b, at.exact_r.hi, a);
    real z = flushed_square(at.r, 3);
    real odd = fma(z * at.r, polynomial(z, sinh_poly), at.exact_r.lo);
    real rest = fma(-c, at.r, fma(b, odd, head.lo + c));
    return head.hi + fma(a * z, polynomial(z, cosh_poly), rest);
}
