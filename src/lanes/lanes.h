/* The lane layer: all that an algorithm may use beyond C itself. A unit includes one back end
   first (scalar.h, avx2.h, avx512.h, neon.h, opencl.h, cuda.h or clang.h), which gives each
   primitive exactly the meaning below. This file adds what follows from them.

   real   lanes of floats. + - * / round to nearest even, keep subnormals, and are never fused.
   word   lanes of unsigned integers of the same width. + - & | ^ ~ << >> wrap around. In
          memory it is an array of them.
   mask   lanes of truth values, opaque.

   splat(c), splat_word(c)   c in every lane
   fma(a, b, c), sqrt(a)     correctly rounded
   abs(a)                    a without its sign
   min(a, b), max(a, b)      a < b ? a : b and a > b ? a : b, so b if either is NaN
   canonical(a)              a, with any NaN replaced by the one that lastbit returns
   lt, le, eq (a, b)         a < b, a <= b, a == b: false if either is NaN
   unordered(a, b)           either is NaN
   exceeds(a, b)             a > b, or either is NaN
   below(v, w)               v < w, on words
   has_bits(v, w)            v & w is not zero
   both, either (m, n), invert(m)
   choose(m, a, b)           a where m holds and b elsewhere, bit for bit
   zero_where(m, a)          +0 where m holds and a elsewhere
   any(m)                    m holds in some lane; the only way for lanes to steer control flow
   bits(a), from_bits(w)     the same bits in the other type
   shift_signed(w, n)        w >> n with the sign bit copied in
   to_real(w)                w read as a signed integer, which must be both an int and a float

   Arithmetic that gives NaN gives an unspecified one, whose bits must not reach a result.

   TABLES. A table has 16 rows, which are `width` numbers apart. Below, c is the row that starts at
   table + (w % 16) width. The table and the sizes must be constants, since some back ends hold a
   column in registers. Others load each lane's row, 16 bytes at a time. So for lookup_row a row of
   f64 must be a multiple of 16 bytes, and so must a row of f32 if the count is above 3. The table
   must start at such a multiple.

   lookup(table, width, w)                  c[0]
   lookup_in_eight(table, width, w)         in f32, the same for a table of 8 rows, with w % 8
   lookup_row(table, width, w, count, row)  row[k] = c[k], for k < count <= 8
   lookup_chains(table, w, z, sums, pair)
       In f64, for a table of width 16 that is followed by one of width 2, whose row goes to `pair`.
       sums[k] = c[k] + z (c[k + 4] + z (c[k + 8] + z c[k + 12])) by fma, for k < 4.

   MEMORY. The CPU back ends also move lanes to and from memory. A `real` has LANES lanes. Addresses
   need no alignment, no byte is touched but those named, and every bit is kept, even a NaN's.

   load_real(p), store_real(p, a)
       Lane i is number i at p.
   load_first(p, n), store_first(p, n, a)
       The same for the first n lanes, with 0 <= n <= LANES. The other lanes load as +0, and their
       memory need not exist.
   load_parts(p, &re, &im), store_parts(p, re, im)
       p holds LANES complex numbers, which fill the lanes in an order of the back end's own.
   part_order(a)
       Permutes lanes from the order of memory into that order. It is its own inverse.
   load_transposed(p, stride, columns), store_transposed(p, stride, columns)
       Lane i of columns[k] is number k of the row at p + i stride, for k < BLOCK_LANES, which is 2
       or 4. The stride is in bytes and may be negative. Rows may overlap only in a load.
   carry(a), carried_value(c)
       A `real` as the type `carried`, which stays in registers between a loop's steps, and back.
   accumulate(c, a, b, negated)
       carry(fma(a, b, c)), or with -a if `negated`, for a loop that needs nearly every register.
       The sum stays in its registers, and such steps stay in the order in which they are written.

   In f32, load_ and store_ also have the forms _bf16, _f16 and _f64. A bf16 or f16 is widened to a
   real on the way in, and rounded to nearest even on the way out, where the only NaN may be the
   canonical one. An f64 on its way to those is first rounded to odd at 13 digits, which f32 holds
   wherever it matters. The _bf16_unordered pair is quicker, and has a lane order of its own.

   In f64, load_f32(p) and load_first_f32(p, n) widen floats on the way in, and store_f32(p, a)
   rounds to nearest even on the way out, where the only NaN may be the canonical one. load_i32(p)
   gives a word of ints with their signs extended, and store_i32(p, w) stores its low halves.

   REGISTERS. A `real` may span several registers. A kernel that has to count them works on the type
   `reg`, which is one register of REG_LANES numbers in the order of memory. REG_LANES is even, so a
   register holds whole complex numbers. To use registers beside scalar lanes, a unit defines
   LB_SCALAR_LANES, and includes its back end and then scalar.h.

   reg_splat(c)              c in every lane
   reg_pairs(c, d)           c in the even lanes and d in the odd ones
   reg_swap_pairs(a)         a with each even lane exchanged for the next
   reg_repeat_even(a)        a with each even lane copied over the next
   reg_repeat_odd(a)         a with each odd lane copied over the one before
   reg_load_pair(p)          reg_pairs of the two numbers at p
   reg_canonical(a)          as for a `real`
   reg_sub(a, b), reg_mul(a, b), reg_fma(a, b, c)
       a - b, a b and a b + c, rounded as for a `real`.
   reg_load(p), reg_store(p, a), reg_load_first(p, n), reg_store_first(p, n, a)
       As for a `real`, with 0 <= n <= REG_LANES.
   reg_load_tile(rows, at, width, columns)
       Transposes a tile whose entries are `width` numbers, a constant 1 or 2. It reads TILE_LANES
       numbers from rows[i] + at, for each i < REG_LANES / width. Entry k of row i becomes entry i
       of columns[k]. TILE_LANES is even and divides REG_LANES.
   reg_load_transposed(p, stride, width, columns)
       The same for BLOCK_LANES numbers of each row, where row i is at p + i stride bytes.
   reg_load_bf16(p), reg_load_f16(p)
       In f32, REG_LANES 16-bit numbers, widened.
   reg_widen_bf16(a, k), reg_widen_f16(a, k)
       In f32, where each lane of a holds the bits of two 16-bit numbers: number k, widened.

   QUICKER FORMS. A back end that defines a HAS_ macro has its own form of what that macro guards,
   here or elsewhere, with the same meaning. Two of them add primitives.

   lane_rint(a), lane_floor(a), lane_ceil(a), lane_trunc(a)
       With HAS_ROUNDING, C's functions of those names, where ties go to even.
   scales_quickly(&x, k)
       With HAS_QUICK_SCALE, replaces x by x 2^k, rounded once, or returns 0 and leaves it.

   INLINE marks a function, RARE a function that is kept off the common path, and TABLE an array
   of constants. */
#pragma once

#include "lanes/precision.h"

#define fma lane_fma
#define sqrt lane_sqrt
#define abs lane_abs

INLINE mask gt(real a, real b) { return lt(b, a); }
INLINE mask ge(real a, real b) { return le(b, a); }
INLINE mask is_nan(real x) { return unordered(x, x); }
INLINE mask is_zero(real x) { return eq(x, K(0.0)); }
INLINE mask is_infinite(real x) { return eq(abs(x), INF); }
INLINE mask is_finite(real x) { return lt(abs(x), INF); }
INLINE mask has_sign(real x) { return has_bits(bits(x), W(SIGN_BIT)); }

/* Whether x lies outside [2^low, 2^high). NaN and everything with a minus sign do. */
INLINE mask outside(real x, int low, int high)
{
    return below(W(POW2_BITS(high) - POW2_BITS(low) - 1), bits(x) - POW2_BITS(low));
}

/* Whether |x| is above a positive limit, or x is NaN. */
INLINE mask beyond(real x, real limit) { return exceeds(abs(x), limit); }

#ifndef HAS_CLASSES
/* Whether x is anything but a positive finite number. */
INLINE mask is_not_positive_finite(real x) { return below(bits(INF) - 2, bits(x) - 1); }
#endif

INLINE word choose_word(mask m, word a, word b)
{
    return bits(choose(m, from_bits(a), from_bits(b)));
}

INLINE real clamp(real x, real low, real high) { return min(max(x, low), high); }

#ifndef HAS_SIGNS
/* x, negated where s has a minus sign. */
INLINE real flip_sign(real x, real s) { return from_bits(bits(x) ^ (bits(s) & SIGN_BIT)); }

/* |x| with the sign of s. */
INLINE real with_sign(real x, real s)
{
    return from_bits((bits(x) & ~SIGN_BIT) | (bits(s) & SIGN_BIT));
}
#endif

#ifndef HAS_CLASSES
/* +-1 for an infinity and +-0 for anything else; NaN counts as +0. */
INLINE real unit_if_infinite(real x)
{
    return flip_sign(choose(is_infinite(x), K(1.0), K(0.0)), canonical(x));
}
#endif

#ifndef HAS_BLEND
/* choose, for a mask that ordinary data makes hard to foresee. A scalar choose may be a branch. */
#define blend choose
#endif

#ifndef HAS_CLASSES
INLINE mask is_not_positive_normal(real x) { return outside(x, EMIN, EMAX + 1); }
#endif

#ifndef HAS_LACKS_BITS
INLINE mask lacks_bits(word v, word w) { return invert(has_bits(v, w)); }
#endif

#ifndef HAS_CANONICAL_SIZE
/* canonical(a), for an a that is a quiet NaN or has no minus sign. */
INLINE real canonical_size(real a) { return canonical(a); }
#endif

#ifndef HAS_SCALE
/* a 2^k, for a whole k that the low bits of w hold too. Unless a and the result are normal, the
   result is unspecified. */
INLINE real scale_normal(real a, real k, word w)
{
    (void)k;
    return from_bits(bits(a) + (w << FRACTION));
}
#endif

#ifndef LOADS_ROWS
INLINE void lookup_row(LB_TABLE_SPACE const scalar *table, int width, word w, int count, real row[])
{
    UNROLL
    for (int k = 0; k < count; k++)
        row[k] = lookup(table + k, width, w);
}
#endif

#if !F32 && !defined(LOADS_ROWS)
INLINE void lookup_chains(LB_TABLE_SPACE const scalar *table, word w, real z, real sums[4],
                          real pair[2])
{
    lookup_row(table + 256, 2, w, 2, pair);
    UNROLL
    for (int k = 0; k < 4; k++) {
        sums[k] = lookup(table + 12 + k, 16, w);
        UNROLL
        for (int i = 8 + k; i >= 0; i -= 4)
            sums[k] = fma(sums[k], z, lookup(table + i, 16, w));
    }
}
#endif

typedef struct {
    real re, im;
} cplx;

INLINE cplx make_cplx(real re, real im)
{
    cplx z = {re, im};
    return z;
}

INLINE cplx cplx_choose(mask m, cplx z, cplx w)
{
    return make_cplx(choose(m, z.re, w.re), choose(m, z.im, w.im));
}
