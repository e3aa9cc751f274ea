/* multiply_add on a register that holds entries of a matrix as they lie in memory, with the parts
   of complex ones interleaved. A `multiplier` is the number that they are all multiplied by, in a
   form that carries the signs of the product and of any conjugation of the entries.

   A complex multiply_add(a, x, sum) adds the terms of its imaginary part in an order that depends
   on which factor is which. The entries are a, or x if they are `second`. */
#pragma once

#include "matrix/element.h"

/* A unit that works on registers has scalar lanes, so an element is one number. */
INLINE void put(stored *to, element x) { memcpy(to, &x, sizeof x); }

/* Complex entries are used twice, and an x86 compiler would load them for each use. */
INLINE reg loaded_once(reg entries)
{
#if LB_PARTS == 2 && defined(__x86_64__) && defined(OP) /* which the SIMD back ends define */
    __asm__("" : "+v"(entries));
#endif
    return entries;
}

#if LB_PARTS == 1
typedef reg multiplier;
typedef scalar packed_multiplier;

INLINE multiplier multiplier_of(stored x, __attribute__((unused)) scalar sign,
                                __attribute__((unused)) bool second)
{
    return reg_splat(x.part[0]);
}

INLINE reg add_multiple(reg entries, multiplier by, reg sum, __attribute__((unused)) bool second)
{
    return reg_fma(entries, by, sum);
}

INLINE void pack_multiplier(packed_multiplier *to, multiplier m) { memcpy(to, &m, sizeof *to); }
INLINE multiplier load_multiplier(const packed_multiplier *at) { return reg_splat(*at); }
#else
typedef struct {
    reg earlier, later;
} multiplier;

typedef struct {
    scalar earlier[2], later[2];
} packed_multiplier;

/* `sign` multiplies the imaginary parts of the entries. */
INLINE multiplier multiplier_of(stored x, scalar sign, bool second)
{
    scalar re = x.part[0], im = x.part[1];
    if (second)
        return (multiplier){reg_pairs(re, im), reg_mul(reg_pairs(im, re), reg_pairs(-sign, sign))};
    return (multiplier){reg_mul(reg_splat(re), reg_pairs(1, sign)),
                        reg_mul(reg_splat(im), reg_pairs(-sign, 1))};
}

INLINE reg add_multiple(reg entries, multiplier by, reg sum, bool second)
{
    sum = reg_fma(second ? reg_repeat_even(entries) : entries, by.earlier, sum);
    return reg_fma(second ? reg_repeat_odd(entries) : reg_swap_pairs(entries), by.later, sum);
}

INLINE void pack_multiplier(packed_multiplier *to, multiplier m)
{
    memcpy(to->earlier, &m.earlier, sizeof to->earlier);
    memcpy(to->later, &m.later, sizeof to->later);
}

INLINE multiplier load_multiplier(const packed_multiplier *at)
{
    return (multiplier){reg_load_pair(at->earlier), reg_load_pair(at->later)};
}
#endif
