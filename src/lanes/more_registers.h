/* Register operations that only the BLAS uses. A unit that has scalar lanes beside its registers
   includes this after its back end.

   reg_splice(count, a, b)   the first `count` lanes of a, and the rest of b
   reg_abs(a)                a without its signs
   reg_max(a, b)             a > b ? a : b, so b if either is NaN
   reg_find(a, c)            the first lane that equals c, or REG_LANES
   reg_largest(a)            the largest lane, of which none is NaN
   reg_has_nan(a, b, c, d)   whether any of their lanes is NaN
   reg_transpose(r, width)   Entries are `width` numbers, a constant 1 or 2. Entry k of r[i] changes
                             places with entry i of r[k], for i and k below REG_LANES / width. */
#pragma once

#include "lanes/lanes.h"

/* The 16-byte blocks in a register. A scalar build has none. */
#define BLOCKS_IN_avx512 4
#define BLOCKS_IN_avx2 2
#define BLOCKS_IN_neon 1
#define BLOCKS_IN_scalar 0
#define BLOCKS_IN_scalar_fma 0
#define BLOCKS_IN_(build) BLOCKS_IN_##build
#define BLOCKS_IN(build) BLOCKS_IN_(build)
#define REG_BLOCKS BLOCKS_IN(LB_BUILD)

#if REG_BLOCKS == 4
#define BLOCKS_OF(a, b, parity) \
    (reg) _mm512_shuffle_f64x2((__m512d)(a), (__m512d)(b), (parity) ? 0xdd : 0x88)

INLINE reg reg_splice(int count, reg a, reg b) { return reg_choose(reg_first_lanes(count), a, b); }
INLINE unsigned lanes_of(reg_mask m) { return m; }
#elif REG_BLOCKS == 2
#define BLOCKS_OF(a, b, parity) \
    (reg) _mm256_permute2f128_pd((__m256d)(a), (__m256d)(b), (parity) ? 0x31 : 0x20)

INLINE reg reg_splice(int count, reg a, reg b)
{
    return reg_choose((reg_mask)reg_first_lanes(count), a, b);
}
INLINE unsigned lanes_of(reg_mask m) { return (unsigned)OP(movemask)((reg)m); }
#elif REG_BLOCKS == 1
INLINE reg reg_splice(int count, reg a, reg b)
{
    const reg_word numbers = PICK(((reg_word){0, 1, 2, 3}), ((reg_word){0, 1}));
    return reg_choose(reg_below(numbers, (reg_word){0} + (unsigned_scalar)count), a, b);
}
INLINE unsigned lanes_of(reg_mask m)
{
    return (unsigned)PICK(vaddvq_u32(m & (reg_word){1, 2, 4, 8}), vaddvq_u64(m & (reg_word){1, 2}));
}
#endif

#if REG_BLOCKS > 1
/* a gets the even blocks of both, and b the odd ones. */
INLINE void unzip_blocks(reg *a, reg *b)
{
    const reg even = BLOCKS_OF(*a, *b, 0);
    *b = BLOCKS_OF(*a, *b, 1);
    *a = even;
}
#endif

#if REG_BLOCKS
INLINE reg reg_abs(reg a) { return (reg)((reg_word)a & ~SIGN_BIT); }

INLINE int reg_find(reg a, scalar c)
{
    return __builtin_ctz(lanes_of(reg_eq(a, reg_splat(c))) | 1U << REG_LANES);
}

INLINE scalar reg_largest(reg a)
{
#if REG_BLOCKS > 1
    UNROLL
    for (int blocks = REG_BLOCKS; blocks > 1; blocks /= 2)
        a = reg_max(BLOCKS_OF(a, a, 0), BLOCKS_OF(a, a, 1));
#endif
    if (F32)
        a = reg_max(reg_low_halves(a, a), reg_high_halves(a, a));
    return reg_max(a, reg_swap_pairs(a))[0];
}

INLINE int reg_has_nan(reg a, reg b, reg c, reg d)
{
    return reg_any(reg_unordered(a, b), reg_unordered(c, d));
}

/* Each block is transposed where it is, and then each round of unzipping moves the blocks. */
INLINE void reg_transpose(reg r[], int width)
{
    const int each = BLOCK_LANES / width;
    UNROLL
    for (int block = 0; block < REG_BLOCKS; block++)
        reg_transpose_blocks(r + block * each, width);
    UNROLL
    for (int k = 0; k < each; k++) {
#if REG_BLOCKS >= 2
        unzip_blocks(r + k, r + k + each);
#endif
#if REG_BLOCKS == 4
        unzip_blocks(r + k + 2 * each, r + k + 3 * each);
        unzip_blocks(r + k, r + k + 2 * each);
        unzip_blocks(r + k + each, r + k + 3 * each);
#endif
    }
}
#else
INLINE reg reg_splice(int count, reg a, reg b)
{
    return (reg){count > 0 ? a.even : b.even, count > 1 ? a.odd : b.odd};
}

INLINE reg reg_abs(reg a) { return (reg){abs(a.even), abs(a.odd)}; }
INLINE reg reg_max(reg a, reg b) { return (reg){max(a.even, b.even), max(a.odd, b.odd)}; }
INLINE int reg_find(reg a, scalar c) { return a.even == c ? 0 : a.odd == c ? 1 : 2; }
INLINE scalar reg_largest(reg a) { return max(a.even, a.odd); }

INLINE int reg_has_nan(reg a, reg b, reg c, reg d)
{
    return unordered(a.even, a.odd) | unordered(b.even, b.odd) | unordered(c.even, c.odd) |
           unordered(d.even, d.odd);
}

INLINE void reg_transpose(reg r[], int width)
{
    if (width == 1) {
        const scalar above = r[0].odd;
        r[0].odd = r[1].even;
        r[1].even = above;
    }
}
#endif
