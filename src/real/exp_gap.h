/* e^x - c for x <= 0, where c is 1 - e^y or |cos y|, to 0.1 u of itself however much it cancels.
   logaddexp, and the real parts of complex expm1 and sigmoid, vanish where such a gap does.

   Error: series in double words give each of the two terms to 32 u^2. That is u/16 of a gap that is
   GAP_CLOSE of its terms, and the test for doubt allows the angle's reduction the same share.
   Multiwords settle the smaller gaps to p + 8 bits. It is assumed, and not proved, that no pair of
   floats cancels further than mw_gap's most limbs can follow. */
#pragma once

#include "arith/by_lane.h"
#include "arith/multiword_exp.h"
#include "arith/polynomial.h"
#include "real/reduce_angle.h"

#define GAP_CLOSE POW2(10 - DIGITS)

/* log 2 as three words, and its inverse. */
// sollya: three_words(log(2)) :. (1 / log(2))
TABLE long_log_two[] = {
#if F32
    0x1.62e43p-1f,
    -0x1.05c61p-29f,
    -0x1.950d88p-54f,
    0x1.715476p0f,
#else
    0x1.62e42fefa39efp-1,
    0x1.abc9e3b39803fp-56,
    0x1.7b57a079a1934p-111,
    0x1.71547652b82fep0,
#endif
};

/* (e^r - 1) / r in r; and sin(r) / r and (1 - cos r) / r^2 in r^2. */
// sollya: fit_in_words(expm1_ratio(), pick(9, 18), pick(6, 12), [-0.347; 0.347])
TABLE long_expm1_poly[] = {
#if F32
    /* relative error 2^-49.1 */
    0x1p0f,          0x0p0f,           0x1p-1f,         -0x1.8p-48f,
    0x1.555556p-3f,  -0x1.555c14p-28f, 0x1.555556p-5f,  -0x1.552da4p-30f,
    0x1.111112p-7f,  -0x1.bc7548p-32f, 0x1.6c16c2p-10f, -0x1.ae9cdp-35f,
    0x1.a0199ap-13f, 0x1.a01a96p-16f,  0x1.72dc6cp-19f, 0x1.27c5d2p-22f,
#else
    /* relative error 2^-107.9 */
    0x1p0,
    0x0p0,
    0x1p-1,
    0x1.ap-103,
    0x1.5555555555555p-3,
    0x1.5555555555464p-57,
    0x1.5555555555555p-5,
    0x1.5555555523248p-59,
    0x1.1111111111111p-7,
    0x1.11111114eaf7p-63,
    0x1.6c16c16c16c17p-10,
    -0x1.f49f42cf1510cp-65,
    0x1.a01a01a01a01ap-13,
    0x1.a014a14d8658p-73,
    0x1.a01a01a01a01ap-16,
    0x1.91463b7bd228p-76,
    0x1.71de3a556c734p-19,
    -0x1.c06e2455900c8p-73,
    0x1.27e4fb7789f5dp-22,
    -0x1.eb3061767702p-80,
    0x1.ae64567f544e1p-26,
    -0x1.451938da97c7p-82,
    0x1.1eed8eff8d315p-29,
    0x1.ef10141815882p-83,
    0x1.6124613a87e98p-33,
    0x1.93974a906e44bp-37,
    0x1.ae7f3e6b499fbp-41,
    0x1.ae7f1d07280c2p-45,
    0x1.952c90080ba93p-49,
    0x1.68b2561fd3c1cp-53,
    0x1.2f55a48bf7b6dp-57,
#endif
};

// sollya: fit_in_words(sine_ratio(1), pick(6, 11), pick(4, 8), [0; 0.63])
TABLE long_sine_poly[] = {
#if F32
    /* relative error 2^-56.6 */
    0x1p0f,          0x0p0f,           -0x1.555556p-3f,  0x1.555558p-28f,
    0x1.111112p-7f,  -0x1.dde2cp-32f,  -0x1.a01a02p-13f, 0x1.96cbbp-39f,
    0x1.71de34p-19f, -0x1.ae5d4ep-26f, 0x1.5d459ep-33f,
#else
    /* relative error 2^-114.2 */
    0x1p0,
    0x0p0,
    -0x1.5555555555555p-3,
    -0x1.555555555554ep-57,
    0x1.1111111111111p-7,
    0x1.11111111072ep-63,
    -0x1.a01a01a01a01ap-13,
    -0x1.a019fcdf462p-73,
    0x1.71de3a556c734p-19,
    -0x1.c15542b33c4e2p-73,
    -0x1.ae64567f544e4p-26,
    0x1.c1b2604782ba6p-80,
    0x1.6124613a86d09p-33,
    -0x1.d04449afc45a4p-87,
    -0x1.ae7f3e733b493p-41,
    -0x1.2b9d5a3513b04p-95,
    0x1.952c77027c3a8p-49,
    -0x1.2f49b37b72b23p-57,
    0x1.71b6fd761793ap-66,
    -0x1.73c10d2eebee6p-75,
#endif
};

// sollya: fit_in_words(versine_ratio(), pick(6, 11), pick(4, 8), [0; 0.63])
TABLE long_versine_poly[] = {
#if F32
    /* relative error 2^-58.4 */
    0x1p-1f,         0x0p0f,           -0x1.555556p-5f,  0x1.555554p-30f,
    0x1.6c16c2p-10f, -0x1.27cf8cp-35f, -0x1.a01a02p-16f, 0x1.782658p-42f,
    0x1.27e4fcp-22f, -0x1.1eecaap-29f, 0x1.911b92p-37f,
#else
    /* relative error 2^-117.5 */
    0x1p-1,
    0x0p0,
    -0x1.5555555555555p-5,
    -0x1.5555555555554p-59,
    0x1.6c16c16c16c17p-10,
    -0x1.f49f49f4a0fe4p-65,
    -0x1.a01a01a01a01ap-16,
    -0x1.a01a0009fe08p-76,
    0x1.27e4fb7789f5cp-22,
    0x1.cbbbed97b58cap-76,
    -0x1.1eed8eff8d898p-29,
    0x1.2b587deee14ccp-83,
    0x1.93974a8c07c9dp-37,
    -0x1.e16d584bd138p-91,
    -0x1.ae7f3e733b5e3p-45,
    0x1.050910459e5a2p-99,
    0x1.6827863b3e8f4p-53,
    -0x1.e542b9196f051p-62,
    0x1.0ce262316a782p-70,
    -0x1.efe7515f22442p-80,
#endif
};

/* e^x - c for c = 0 or 1, where the low word of e^x is normal. With x = k log 2 + r it is
   (2^k - c) + 2^k (e^r - 1). */
RARE dword long_exp_less(real x, real c)
{
    real k = nearest_whole(x * splat(long_log_two[3])), power = two_to(k);
    dword second = two_product(-k, splat(long_log_two[1]));
    dword r = two_sum(fma(-k, splat(long_log_two[0]), x), second.hi);
    r.lo = r.lo + fma(-k, splat(long_log_two[2]), second.lo);
    dword excess = dw_mul(r, dw_polynomial(r, long_expm1_poly, PICK(6, 12)));
    return dw_add(two_sum(power, -c), dw_rescaled(excess, power));
}

/* Gives the gap for one lane, with more limbs if the first try cancels too far. The most limbs
   reach below the least subnormal. Under the largest angles they still leave 5p bits, where the
   closest of all pairs of floats is expected to need under 4p and a half. */
RARE void mw_gap(leading_bits *to, int lane, unsigned_scalar x, unsigned_scalar y, int of_cosine)
{
    const int lost = mw_halvings(x, y) + MW_EXP_GUARD;
    mw_cplx first, second;
    for (int limbs = limbs_for(lost + 4 * DIGITS);; limbs = MOST_LIMBS) {
        mw_exp(&first, limbs, x, 0);
        mw_exp(&second, limbs, of_cosine ? 0 : y, of_cosine ? y : 0);
        second.re.minus = of_cosine;
        mw_add(&first.re, &second.re, 0);
        mw_set(&second.re, limbs, of_cosine ? 0 : POW2_BITS(0), 0);
        mw_add(&first.re, &second.re, 1);
        if (limbs == MOST_LIMBS ||
            mw_leading_place(&first.re) + lost + DIGITS + 8 < 32 * (limbs - 1))
            break;
    }
    mw_leave(to, lane, &first.re, 0);
}

/* The estimate, or the multiwords' gap where that is in doubt. */
INLINE scaled settled_gap(dword estimate, mask doubt, real x, real y, int of_cosine)
{
    scaled gap = make_scaled(two_sum(estimate.hi, estimate.lo), K(0.0));
    if (!any(doubt))
        return gap;
    by_lane wanted = lanes_where(doubt), xs = lanes_of(x), ys = lanes_of(y);
    leading_bits exact = no_leading_bits();
    for (int i = 0; i < LANE_COUNT; i++)
        if (wanted.each[i])
            mw_gap(&exact, i, xs.each[i], ys.each[i], of_cosine);
    return scaled_choose(doubt, scaled_from(&exact), gap);
}

/* Down to here, the low word of e^x holds all of its digits. */
#define GAP_NORMAL K(PICK(-66.0, -660.0))

/* e^x + e^y - 1 in the lanes that want it, for x <= y <= 0. */
INLINE scaled exp_plus_expm1(mask wanted, real x, real y)
{
    dword first = long_exp_less(clamp(x, GAP_NORMAL, K(0.0)), K(0.0));
    dword gap = dw_add(first, long_exp_less(clamp(y, GAP_NORMAL, K(0.0)), K(1.0)));
    mask doubt = either(lt(x, GAP_NORMAL), lt(abs(rounded(gap)), GAP_CLOSE * first.hi));
    return settled_gap(gap, both(wanted, doubt), x, y, 0);
}

/* e^x - |cos y| in the lanes that want it, for a y whose square has a normal low word. Where the
   cosine is the larger of the two ratios, each term is taken less 1. The doubt covers the error of
   the angle's reduction too. */
RARE scaled exp_less_cosine(mask wanted, real x, real y)
{
    angle a = reduce_finely(abs(y), 0);
    mask odd = has_bits(a.quadrant, W(1));
    dword r = dw_flip_sign(a.r, a.r.hi), square = dw_square(r);
    dword sine = dw_mul(r, dw_polynomial(square, long_sine_poly, PICK(4, 8)));
    dword versine = dw_mul(square, dw_polynomial(square, long_versine_poly, PICK(4, 8)));
    dword second = dw_choose(odd, dw_negate(sine), versine);
    dword gap =
        dw_add(long_exp_less(clamp(x, GAP_NORMAL, K(0.0)), zero_where(odd, K(1.0))), second);

    real drift = min(abs(y), ANGLE_MODERATE) * POW2(6 - 2 * DIGITS) * choose(odd, K(1.0), r.hi);
    mask doubt = lt(abs(rounded(gap)), fma(GAP_CLOSE, abs(second.hi), drift));
    return settled_gap(gap, both(wanted, doubt), x, y, 1);
}
