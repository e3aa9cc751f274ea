/* The product in four operations: fma(a, c, -(b d)) + i fma(a, d, b c) for (a + ib) (c + id).

   Domain: finite operands whose larger parts have a product under 2^(EMAX - 1).

   Error, in ulps of the result's larger part: an unfused product is at most the product of the
   moduli, which is at most sqrt 2 times that part. So it lies at most one binade higher, and its
   rounding is at most 1 ulp. The fused one adds 0.5. If the first error carries the sum past a
   power of two, it is by under 1 ulp, so the sum rounds back to that power. The smaller part may
   cancel entirely.

   Budget: 1.5 ulp. */
#pragma once

#include "lanes/lanes.h"

INLINE cplx complex_mul_fast(cplx z, cplx w)
{
    return make_cplx(canonical(fma(z.re, w.re, -(z.im * w.im))),
                     canonical(fma(z.re, w.im, z.im * w.re)));
}
