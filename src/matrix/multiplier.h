/* multiply_add on a register that holds entries of a matrix as they lie in memory, with the parts
   of complex ones interleaved. A `multiplier` is the number that they are all multiplied by, in a
   form that carries the signs of the product and of any conjugation of the entries.

   A complex multiply_add(a, x, sum) adds the terms of its imaginary part in an order that depends
   on which factor is which. The entries are a, or x if they are `second`. */
#pragma once

#include "matrix/element.h"

/* A unit that works on registers has scalar lanes, so an element is one number. */
INLINE void put(stored *to, element x) { memcpy(to, &x, sizeof x); }

#if LB_PARTS == 1
typedef struct {
    scalar value;
} multiplier;

INLINE multiplier multiplier_of(stored x, __attribute__((unused)) scalar sign,
                                __attribute__((unused)) bool second)
{
    return (multiplier){x.part[0]};
}

INLINE reg add_multiple(reg entries, const multiplier *by, reg sum,
                        __attribute__((unused)) bool second)
{
    return reg_fma(entries, reg_splat(by->value), sum);
}
#else
typedef struct {
    scalar earlier[2], later[2];
} multiplier;

/* `sign` multiplies the imaginary parts of the entries. */
INLINE multiplier multiplier_of(stored x, scalar sign, bool second)
{
    scalar re = x.part[0], im = x.part[1];
    return second ? (multiplier){{re, im}, {-sign * im, sign * re}}
                  : (multiplier){{re, sign * re}, {-sign * im, im}};
}

INLINE reg add_multiple(reg entries, const multiplier *by, reg sum, bool second)
{
    sum = reg_fma(second ? reg_repeat_even(entries) : entries, reg_load_pair(by->earlier), sum);
    return reg_fma(second ? reg_repeat_odd(entries) : reg_swap_pairs(entries),
                   reg_load_pair(by->later), sum);
}
#endif
