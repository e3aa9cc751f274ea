/* The square root of 2 (a + ib) for a, b >= 0, where nothing cancels: with h = hypot(a, b), its
   real part is sqrt(h + a), and its imaginary part is b over that.

   Error: dw_sqrt's low word is good to 2^-8.6 of itself, and is up to 3u of the root here, so each
   of the two roots leaves 0.008 u. The first counts half in the second, since both terms are
   positive, and the quotient adds a few u^2. So each part is good to 0.012 u, and to 0.02 u with
   room for an a that is itself rounded. */
#pragma once

#include "arith/dword.h"

typedef struct {
    dword larger, smaller;
} root_parts;

INLINE root_parts root_of_twice(dword a, real b)
{
    dword larger = dw_sqrt(dw_fast_add(dw_sqrt(dw_norm(a, b)), a));
    root_parts root = {larger, dw_div(widen(b), larger)};
    return root;
}
