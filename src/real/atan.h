/* atan |x| = atan c + atan t, with t = (|x| - c) / (1 + c |x|).

   The pivot c is zero below 3/32, and from there up to 12 each half of a binade has one of its own.
   By Gal's method each pivot's arctangent is very nearly a float. The numerator is exact except in
   the last cell, and |t| is under 0.111 and under 1/5 of the result, unless c is zero and t exact.

   Error: 0.2 ulp from rounding the denominator, 0.13 from the division, 0.05 from the polynomial
   and the table, and the final half. The proof in f64 is a little closer than that sum.

   Budget: 0.88 ulp in f32, 0.86 ulp in f64. */
#pragma once

#include "arith/dword.h"
#include "arith/polynomial.h"
#include "arith/tiny.h"

/* Each row holds c and atan c. */
// sollya: rows(atan_pivot_row)
TABLE atan_pivots[] = {
#if F32
    0x1.31530ap1f,  0x1.2c7fep0f,   0x1.b5b168p1f,  0x1.494a22p0f,  0x1.31ebd4p2f,  0x1.5d543ap0f,
    0x1.b6270ap2f,  0x1.6cfe3ap0f,  0x1.3278a6p3f,  0x1.777d84p0f,  0x1.76792p4f,   0x1.873146p0f,
    0x0p0f,         0x0p0f,         0x1.b6d2e6p-4f, 0x1.b52808p-4f, 0x1.331ba2p-3f, 0x1.30d62ap-3f,
    0x1.b6b9c6p-3f, 0x1.b03186p-3f, 0x1.32dbeep-2f, 0x1.2a2394p-2f, 0x1.b668bep-2f, 0x1.9e3b0cp-2f,
    0x1.32305cp-1f, 0x1.13f36p-1f,  0x1.b5c616p-1f, 0x1.6a3104p-1f, 0x1.31584ep0f,  0x1.bf0408p-1f,
    0x1.b5660cp0f,  0x1.0a90cap0f,
#else
    0x1.3152aa412e0adp1,
    0x1.2c7fc367fb82cp0,
    0x1.b5b150531e688p1,
    0x1.494a1e4befd2ap0,
    0x1.31ebb16a58c3dp2,
    0x1.5d54342d74069p0,
    0x1.b625e9e7471fep2,
    0x1.6cfe21e63404fp0,
    0x1.32787d86ca141p3,
    0x1.777d8085cb78ap0,
    0x1.76793bbce5e1cp4,
    0x1.873146cf85447p0,
    0x0p0,
    0x0p0,
    0x1.b6d29b4a9e614p-4,
    0x1.b527be2a7023bp-4,
    0x1.331b5e05bebf9p-3,
    0x1.30d5e787511c5p-3,
    0x1.b6b9ab42cfdp-3,
    0x1.b0316c718e85bp-3,
    0x1.32dbe071d307cp-2,
    0x1.2a23878d823efp-2,
    0x1.b668b83cb1a22p-2,
    0x1.9e3b072010d72p-2,
    0x1.32305343ea896p-1,
    0x1.13f3598bed4b2p-1,
    0x1.b5c5d483a3413p-1,
    0x1.6a30de2ae492ap-1,
    0x1.31584dad424eep0,
    0x1.bf0407c087184p-1,
    0x1.b565fbb3c8227p0,
    0x1.0a90c5d699fd1p0,
#endif
};

// sollya: fit(atan(x), x, degrees(3, pick(7, 13), 2), [0; 0.11])
TABLE atan_near_poly[] = {
#if F32
    /* relative error 2^-34.6 */
    -0x1.555552p-2f,
    0x1.998e84p-3f,
    -0x1.1efa08p-3f,
#else
    /* relative error 2^-61.3 */
    -0x1.5555555555537p-2, 0x1.9999999981df9p-3,  -0x1.249248f3053b5p-3,
    0x1.c71c1279cc32p-4,   -0x1.742eaabce4ab1p-4, 0x1.2fe86d38e7c54p-4,
#endif
};

INLINE real real_atan(real x)
{
    real size = min(POW2(DIGITS + 6), abs(x)), pivot[2]; /* from there on it rounds to pi/2 */
    word cell = bits(clamp(size, K(0.0625), K(12.0))) >> (FRACTION - 1);
    lookup_row(atan_pivots, 2, cell, 2, pivot);
    real denominator = fma(size, pivot[0], K(1.0));
    real t = (size - pivot[0]) / denominator, z = flushed_square(t, 3);
    dword sum = fast_two_sum(pivot[1], t);
    return canonical(flip_sign(sum.hi + fma(t * z, polynomial(z, atan_near_poly), sum.lo), x));
}
