/* The arithmetic of the transforms, which the host and the device kernels share. docs/fft.md gives
   the order in which it is used. A butterfly replaces x[q] by the sum of x[j] w^(j q), where w is
   the root e^(-2 pi i / radix). Its caller has included the arithmetic of packs.

   Nothing here divides, and `finished` gives every exact zero a plus sign. So the signs of the
   zeros on the way do not matter. */
#pragma once

#include "lanes/lanes.h"

/* An odd butterfly adds so many terms before it adds their sum to the total. */
#define TERMS_IN_BLOCK 4

/* The largest radix whose numbers are kept in registers. */
#define SMALL_RADIX 13

INLINE void butterfly_of_two(pack *a, pack *b)
{
    const pack sum = pack_add(*a, *b);
    *b = pack_sub(*a, *b);
    *a = sum;
}

INLINE void butterfly_of_three(pack x[], multiplier w)
{
    const pack sum = pack_add(x[1], x[2]), turned = times_i(pack_sub(x[1], x[2]));
    const pack middle = pack_fma(sum, w.re, x[0]);
    x[0] = pack_add(x[0], sum);
    x[1] = pack_fma(turned, w.im, middle);
    x[2] = pack_fma(turned, -w.im, middle);
}

INLINE void butterfly_of_four(pack x[])
{
    butterfly_of_two(&x[0], &x[2]);
    butterfly_of_two(&x[1], &x[3]);
    const pack sum = x[1], difference = x[2], other = x[3];
    x[1] = minus_i(difference, other);
    x[2] = pack_sub(x[0], sum);
    x[3] = plus_i(difference, other);
    x[0] = pack_add(x[0], sum);
}

INLINE void butterfly_of_eight(pack x[], multiplier w)
{
    pack even[4] = {x[0], x[2], x[4], x[6]}, odd[4] = {x[1], x[3], x[5], x[7]};
    butterfly_of_four(even);
    butterfly_of_four(odd);
    const pack first = minus_i(odd[1], odd[1]), third = plus_i(odd[3], odd[3]);
    x[0] = pack_add(even[0], odd[0]);
    x[4] = pack_sub(even[0], odd[0]);
    x[1] = pack_fma(first, w.re, even[1]);
    x[5] = pack_fma(first, -w.re, even[1]);
    x[2] = minus_i(even[2], odd[2]);
    x[6] = plus_i(even[2], odd[2]);
    x[3] = pack_fma(third, -w.re, even[3]);
    x[7] = pack_fma(third, w.re, even[3]);
}

/* For an odd radix r, results q and r - q are cosines +- i sines, where

       cosines = x[0] + the sum of (x[j] + x[r - j]) Re w^(j q),
       sines = the sum of (x[j] - x[r - j]) Im w^(j q),

   for j from 1 to (r - 1) / 2, or above SMALL_RADIX, for as many powers of a generator. The first
   block of terms starts from x[0], and the others from 0. */
typedef struct {
    pack cosines, sines;
} odd_sums;

INLINE odd_sums odd_sums_from(pack start)
{
    odd_sums s = {start, pack_of(0, 0)};
    return s;
}

INLINE odd_sums with_term(odd_sums s, pack sum, pack difference, multiplier w)
{
    odd_sums next = {pack_fma(sum, w.re, s.cosines), pack_fma(difference, w.im, s.sines)};
    return next;
}

INLINE odd_sums with_block(odd_sums s, odd_sums block)
{
    odd_sums next = {pack_add(s.cosines, block.cosines), pack_add(s.sines, block.sines)};
    return next;
}

INLINE pack odd_result(odd_sums s) { return pack_add(s.cosines, times_i(s.sines)); }
INLINE pack mirrored_odd_result(odd_sums s) { return pack_sub(s.cosines, times_i(s.sines)); }

INLINE multiplier power_of_root(int radix, const multiplier w[], int k)
{
    const multiplier power = w[2 * k < radix ? k : radix - k], conjugate = {power.re, -power.im};
    return 2 * k < radix ? power : conjugate;
}

/* These have at most two blocks. For q = 0 the weights are 1, so the terms are simply added. */
INLINE void small_odd_butterfly(int radix, pack x[], const multiplier w[])
{
    pack y[SMALL_RADIX];
    UNROLL
    for (int j = 1; 2 * j < radix; j++)
        butterfly_of_two(&x[j], &x[radix - j]);
    UNROLL
    for (int q = 0; 2 * q < radix; q++) {
        odd_sums blocks[2] = {odd_sums_from(x[0]), odd_sums_from(pack_of(0, 0))};
        UNROLL
        for (int j = 1; 2 * j < radix; j++) {
            const int b = j > TERMS_IN_BLOCK;
            if (q)
                blocks[b] = with_term(blocks[b], x[j], x[radix - j],
                                      power_of_root(radix, w, j * q % radix));
            else
                blocks[b].cosines = pack_add(blocks[b].cosines, x[j]);
        }
        if (radix / 2 > TERMS_IN_BLOCK)
            blocks[0] = with_block(blocks[0], blocks[1]);
        y[q] = q ? odd_result(blocks[0]) : blocks[0].cosines;
        if (q)
            y[radix - q] = mirrored_odd_result(blocks[0]);
    }
    UNROLL
    for (int q = 0; q < radix; q++)
        x[q] = y[q];
}

/* For a constant radix, where w[k] is w^k up to k = radix / 2. */
INLINE void small_butterfly(int radix, pack x[], const multiplier w[])
{
    if (radix == 2)
        butterfly_of_two(&x[0], &x[1]);
    else if (radix == 3)
        butterfly_of_three(x, w[1]);
    else if (radix == 4)
        butterfly_of_four(x);
    else if (radix == 8)
        butterfly_of_eight(x, w[1]);
    else
        small_odd_butterfly(radix, x, w);
}

/* 2 h real numbers are read as h complex ones, whose transform is Z. With w = e^(-pi i k / h), the
   real numbers' transform is X[k] = conj Z[h - k] + (Z[k] - conj Z[h - k]) (1 - i w) / 2. The last
   factor is the `tangle`. It is small for k <= h / 2, so this form has little more error than its
   last addition. The same step takes conj X to conj Z. */
INLINE void untangle(pack *at_k, pack *mirrored, multiplier tangle)
{
    const pack z = *at_k, conjugate = pack_conj(*mirrored);
    const pack term = pack_times(pack_sub(z, conjugate), tangle);
    *at_k = pack_add(conjugate, term);
    *mirrored = pack_conj(pack_sub(z, term));
}

INLINE pack tangle_of(pack w)
{
    return pack_fma(times_i(w), weight_of(-LITERAL(0.5)), pack_of(LITERAL(0.5), 0));
}

/* Bluestein's filter, from entries k and m - k of a transform, which would be equal if it were
   exact. Their mean has less error than either. */
INLINE pack filter_entry(pack a, pack mirror, lb_i64 m)
{
    return pack_div(pack_add(a, mirror), weight_of((scalar)(2 * m)));
}

/* The factors by which `scaled_parts` multiplies a number, and conjugates it if asked. */
INLINE pack part_scales(scalar by, int conjugates) { return pack_of(by, conjugates ? -by : by); }

INLINE pack scaled_parts(pack a, pack scales) { return pack_fma_parts(a, scales, pack_of(0, 0)); }
INLINE pack finished(pack a, pack scales) { return pack_canonical(scaled_parts(a, scales)); }
