/* Moves the elements of a solve or a product between a kernel's memory and its lanes. The device
   header holds this file, and those that build on it, once for each of the four types. */
#pragma once

#include "matrix/arithmetic.h"

#if LB_PARTS == 1
typedef scalar stored;
INLINE element taken(stored x) { return enter_real(x); }
INLINE stored as_it_is(element x) { return leave_real(x); }
#else
typedef PICK(lb_cf32, lb_cf64) stored;
INLINE element taken(stored x) { return enter_complex(x); }
INLINE stored as_it_is(element x) { return leave_complex(x); }
#endif

INLINE stored given(element x) { return as_it_is(finished(x)); }

INLINE lb_i64 least(lb_i64 a, lb_i64 b) { return a < b ? a : b; }

/* An entry of a matrix, from the one that is stored. */
INLINE element coefficient(stored a, int conjugated)
{
    return conjugated_by(taken(a), conjugated ? -1 : 1);
}
