/* w log z for any finite w, with its imaginary part modulo 2 pi. The logarithm needs as many digits
   as w has before the point, and p more, so it is taken in multiwords. Each part of the result is
   good to 2^-(p + 8). */
#pragma once

#include "arith/by_lane.h"
#include "arith/multiword_log.h"
#include "complex/whole_power.h"
#include "real/reduce_angle.h"

/* Gives one lane's real part, and its imaginary part in quarter turns, modulo 4. w is brought under
   1 for the product. The guard bits cover the exponential's halvings, and e times an error. */
RARE void mw_exponent_of(leading_bits parts[2], int lane, cplx_bits z, int e, cplx_bits estimate,
                         cplx_bits w)
{
    const int shift = mw_halvings(w.re, w.im) > 8 ? mw_halvings(w.re, w.im) - 8 : 0;
    const int limbs = limbs_for(shift + DIGITS + 8 + 12 + MW_EXP_GUARD);
    mw_cplx product, factor;
    mw_cplx_set(&factor, limbs, z.re, z.im, -e);
    mw_log(&product, &factor, e, estimate);
    mw_cplx_set(&factor, limbs, w.re, w.im, -shift);
    mw_cplx_times(&product, &factor);
    mw_leave(&parts[0], lane, &product.re, shift);

    mw_from_chunks(&factor.re, limbs, two_over_pi_chunks);
    mw_mul(&factor.im, &product.im, &factor.re);
    mw_raise(&factor.im, shift);
    factor.im.limb[0] &= 3;
    mw_leave(&parts[1], lane, &factor.im, 0);
}

INLINE dword unscaled(scaled x)
{
    return make_dword(scale(x.value.hi, x.shift), scale(x.value.lo, x.shift));
}

/* In the lanes that want it, where z is 2^e times a number near 1 in size, whose logarithm is about
   `estimate`. */
INLINE dw_cplx long_exponent(mask wanted, cplx z, real e, cplx estimate, cplx w)
{
    by_lane chosen = lanes_where(wanted), octaves = lanes_of(e + ROUNDER);
    by_lane re[3] = {lanes_of(z.re), lanes_of(estimate.re), lanes_of(w.re)};
    by_lane im[3] = {lanes_of(z.im), lanes_of(estimate.im), lanes_of(w.im)};
    leading_bits parts[2] = {no_leading_bits(), no_leading_bits()};
    for (int i = 0; i < LANE_COUNT; i++) {
        cplx_bits base = {re[0].each[i], im[0].each[i]}, near = {re[1].each[i], im[1].each[i]},
                  exponent = {re[2].each[i], im[2].each[i]};
        if (chosen.each[i])
            mw_exponent_of(parts, i, base, (short)octaves.each[i], near, exponent);
    }
    dword turn = dw_mul(unscaled(scaled_from(&parts[1])), DWORD(half_pi));
    dw_cplx exponent = {unscaled(scaled_from(&parts[0])), normalised(turn)};
    return exponent;
}
