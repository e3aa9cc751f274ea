/* The textbook division: (a + ib) / (c + id) = ((ac + bd) + i (bc - ad)) / (c^2 + d^2).

   Domain: the larger part of each operand is in [2^-50, 2^50) in cf32 and [2^-480, 2^480) in
   cf64; the dividend may also be zero.

   Error, in ulps of the quotient's larger part M: scale M into [1/2, 1), where an ulp is u, and the
   norm N into [1, 2). The norm's two roundings and the numerator's last are at most u each. The
   unfused product is at most (1 + sqrt 2) M N / 2. So its rounding is at most u too, or 2u where
   N > 1.65. Over N, that is 4 ulp at most, and the division adds 0.5.

   Those errors may carry the quotient above 1, where its rounding is coarser. But the numerator is
   then above the norm by under 4u, and so by one step of 2u, which leaves the error under 4; or
   N > 1.65, and it is under 3.1 + 1. In the domain, underflow does not show. The smaller part may
   cancel entirely.

   Budget: 4.51 ulp. */
#pragma once

#include "lanes/lanes.h"

INLINE cplx complex_div_fast(cplx z, cplx w)
{
    real norm = fma(w.re, w.re, w.im * w.im);
    return make_cplx(canonical(fma(z.re, w.re, z.im * w.im) / norm),
                     canonical(fma(z.im, w.re, -(z.re * w.im)) / norm));
}
