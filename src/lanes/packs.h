/* Packs, for kernels that keep complex numbers as memory does, each real part beside its imaginary
   one. A unit includes its back end first.

   pack         PACK complex numbers: one register, or one number where a lane is one value.
   weight       a real number for each of them.
   multiplier   a complex number for each, as two weights.

   weight_of(c)                 c for every number
   pack_of(re, im)              re + i im in every place
   pack_add, pack_sub (a, b)    a + b and a - b
   plus_i, minus_i (a, b)       a + i b and a - i b
   pack_fma(a, c, b)            a c + b, for a weight c, rounded once in each part
   pack_fma_parts(a, b, c)      the same with a weight for each part, which is that part of b
   pack_div(a, c)               a / c
   pack_conj(a), times_i(a)     exact
   pack_times(a, w)             fma(a.re, w.re, -(a.im w.im)) + i fma(a.im, w.re, a.re w.im)
   pack_canonical(a)            as for a `real`

   The rest is for CPUs, whose memory holds the type `entry`.

   load_pack(p), store_pack(p, a)
   load_once(p)                         load_pack, where a compiler would load it for each use
   load_few(p, n), store_few(p, n, a)   the first n <= PACK numbers. The others load as zeros.
   spread(p)                            the number at p, in every place
   first_entry(a)                       a's first number
   multiplier_in(a)                     a's numbers as a multiplier
   multiplier_at(p)                     multiplier_in(spread(p))
   load_multiplier(p)                   multiplier_in(load_pack(p)), which may read an entry more
   has_nan(a, n)                        whether any of n packs holds a NaN
   reversed(a)                          its numbers in the opposite order
   transpose(a)                         exchanges number j of a[i] and number i of a[j] */
#pragma once

#include "lanes/lanes.h"

typedef struct __attribute__((may_alias)) {
    scalar re, im;
} entry;

#ifndef TO_MASK /* which simd.h defines */
#include "lanes/single_pack.h"

enum { PACK = 1 };

INLINE pack load_pack(const entry *from) { return make_cplx(from->re, from->im); }
INLINE void store_pack(entry *to, pack a) { *to = (entry){a.re, a.im}; }
INLINE pack load_few(const entry *from, int count) { return (void)count, load_pack(from); }
INLINE void store_few(entry *to, int count, pack a) { (void)count, store_pack(to, a); }
INLINE pack spread(const entry *from) { return load_pack(from); }
INLINE entry first_entry(pack a) { return (entry){a.re, a.im}; }
INLINE multiplier multiplier_in(pack a) { return a; }
INLINE pack reversed(pack a) { return a; }
INLINE void transpose(pack a[]) { (void)a; }

INLINE int has_nan(const pack a[], int count)
{
    int has = 0;
    UNROLL
    for (int i = 0; i < count; i++)
        has |= unordered(a[i].re, a[i].im);
    return UNLIKELY(has) != 0;
}
#else
enum { PACK = REG_LANES / 2 };

typedef reg pack, weight;

typedef struct {
    weight re, im;
} multiplier;

INLINE weight weight_of(scalar c) { return reg_splat(c); }
INLINE pack pack_of(scalar re, scalar im) { return reg_pairs(re, im); }
INLINE pack pack_add(pack a, pack b) { return a + b; }
INLINE pack pack_sub(pack a, pack b) { return a - b; }
INLINE pack pack_div(pack a, weight c) { return a / c; }
INLINE pack pack_fma(pack a, weight c, pack b) { return reg_fma(a, c, b); }
INLINE pack pack_fma_parts(pack a, pack b, pack c) { return reg_fma(a, b, c); }
INLINE pack pack_canonical(pack a) { return reg_canonical(a); }
INLINE pack flipped(pack a, pack signs) { return (reg)((reg_word)a ^ (reg_word)signs); }
INLINE pack pack_conj(pack a) { return flipped(a, pack_of(0, -LITERAL(0.0))); }
INLINE pack times_i(pack a) { return flipped(reg_swap_pairs(a), pack_of(-LITERAL(0.0), 0)); }

INLINE pack plus_i(pack a, pack b) { return reg_fma(reg_swap_pairs(b), pack_of(-1, 1), a); }
INLINE pack minus_i(pack a, pack b) { return reg_fma(-reg_swap_pairs(b), pack_of(-1, 1), a); }

INLINE pack pack_times(pack a, multiplier w)
{
#ifdef __x86_64__
    return OP(fmaddsub)(a, w.re, reg_swap_pairs(a) * w.im);
#else
    return reg_fma(a, w.re, times_i(a) * w.im);
#endif
}

INLINE pack load_pack(const entry *from) { return reg_load(from); }
INLINE void store_pack(entry *to, pack a) { reg_store(to, a); }
INLINE pack load_few(const entry *from, int count) { return reg_load_first(from, 2 * count); }
INLINE void store_few(entry *to, int count, pack a) { reg_store_first(to, 2 * count, a); }
INLINE pack spread(const entry *from) { return reg_load_pair(&from->re); }
INLINE entry first_entry(pack a) { return (entry){a[0], a[1]}; }
INLINE multiplier multiplier_in(pack a)
{
    return (multiplier){reg_repeat_even(a), reg_repeat_odd(a)};
}

INLINE int has_nan(const pack a[], int count)
{
    reg_mask m = reg_unordered(a[0], a[count - 1]);
    UNROLL
    for (int i = 1; i + 1 < count; i += 2)
        m = reg_either(m, reg_unordered(a[i], a[i + 1]));
    return UNLIKELY(reg_any(m, m)) != 0;
}

/* These two move whole blocks of 16 bytes. The second's rows are `step` apart. */
#if defined(LANE_NUMBERS) /* AVX-512 */
#define BLOCKS(a, b, which) ((reg)_mm512_shuffle_f64x2((__m512d)(a), (__m512d)(b), which))

INLINE reg reversed_blocks(reg a) { return BLOCKS(a, a, 0x1b); }

INLINE void transpose_whole_blocks(reg r[], int step)
{
    const reg a = BLOCKS(r[0], r[step], 0x44), b = BLOCKS(r[2 * step], r[3 * step], 0x44);
    const reg c = BLOCKS(r[0], r[step], 0xee), d = BLOCKS(r[2 * step], r[3 * step], 0xee);
    r[0] = BLOCKS(a, b, 0x88);
    r[step] = BLOCKS(a, b, 0xdd);
    r[2 * step] = BLOCKS(c, d, 0x88);
    r[3 * step] = BLOCKS(c, d, 0xdd);
}
#elif defined(__x86_64__)
#define BLOCKS(a, b, which) ((reg)_mm256_permute2f128_pd((__m256d)(a), (__m256d)(b), which))

INLINE reg reversed_blocks(reg a) { return BLOCKS(a, a, 0x01); }

INLINE void transpose_whole_blocks(reg r[], int step)
{
    const reg first = BLOCKS(r[0], r[step], 0x20);
    r[step] = BLOCKS(r[0], r[step], 0x31);
    r[0] = first;
}
#else
INLINE reg reversed_blocks(reg a) { return a; }
INLINE void transpose_whole_blocks(reg r[], int step) { (void)r, (void)step; }
#endif

INLINE pack reversed(pack a)
{
    return reversed_blocks(PICK(reg_low_halves(reg_high_halves(a, a), a), a));
}

INLINE void transpose(pack a[])
{
    enum { IN_BLOCK = BLOCK_LANES / 2 };
    UNROLL
    for (int i = 0; i < PACK; i += IN_BLOCK)
        reg_transpose_blocks(a + i, 2);
    UNROLL
    for (int i = 0; i < IN_BLOCK; i++)
        transpose_whole_blocks(a + i, IN_BLOCK);
}
#endif

INLINE pack load_once(const entry *from)
{
    pack a = load_pack(from);
#if defined(TO_MASK) && defined(__x86_64__)
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* AVX2 is short of shuffles, so there each load repeats the parts by itself. */
INLINE multiplier load_multiplier(const entry *from)
{
#if defined(TO_MASK) && defined(__x86_64__) && !defined(LANE_NUMBERS)
    const entry *again = PICK(from, (const entry *)&from->im);
    __asm__("" : "+r"(again));
    return (multiplier){reg_repeat_even(load_pack(from)),
                        PICK(reg_repeat_odd, reg_repeat_even)(load_pack(again))};
#else
    return multiplier_in(load_once(from));
#endif
}

INLINE multiplier multiplier_at(const entry *p)
{
    return (multiplier){weight_of(p->re), weight_of(p->im)};
}
