/* The long step of the circular functions and their inverse. With m the midpoint,

       tan x - m          has the sign of (sin x - m cos x) cos x,
       atan2(y, x) - m    has the sign of y cos m - x sin m.

   An argument is reduced by Payne and Hanek's method, which multiwords do by themselves, since
   their whole part wraps around. The result is good to 2^8 units of the last limb, the sine and
   cosine to 2^18, and those differences, scaled so that no factor is above 1, to 2^19. No float is
   within 2^-61 of a multiple of pi/2, so the sign of cos x is never in doubt. */
#pragma once

#include "cr/long_step.h"
#include "real/reduce_angle.h"

#define SINE 0
#define COSINE 1
#define TANGENT 2

/* The fraction of pi/2. */
// sollya f64: chunks(pi / 2 - 1, 10)
TABLE half_pi_chunks[] = {
    0x1.243f6a8885a3p-1,  0x1.1a62633145c06p-1, 0x1.c1cd129024e08p-1, 0x1.14cf98e804177p-1,
    0x1.a98ec4e6c8945p-1, 0x1.410f31c6809b8p-3, 0x1.ef9519b3cd3a4p-1, 0x1.8d98158536f9p-3,
    0x1.7c50dd3f84d5bp-1, 0x1.6d51c245e485ap-2,
};

/* x 2/pi modulo 2^32, without its sign. Each half of the significand is a whole number under 2^27,
   and a further limb takes up its product with the constant's error. */
INLINE void mw_quarter_turns(multiword *turns, int limbs, unsigned_scalar x)
{
    const lb_u64_ significand = (x & FRACTION_BITS) | BIT(FRACTION);
    multiword digits, inverse, product;
    mw_set(turns, limbs + 1, 0, 0);
    mw_copy(&digits, turns);
    for (int at = 0; at < DIGITS; at += 27) {
        digits.limb[0] = (unsigned)(significand >> at & (BIT(27) - 1));
        mw_from_shifted_chunks(&inverse, limbs + 1, two_over_pi_chunks,
                               mw_exponent(x) - DIGITS + at);
        mw_mul(&product, &digits, &inverse);
        mw_add(turns, &product, 0);
    }
    turns->limbs = limbs;
}

/* The cosine and then the sine of a normal x. */
RARE void mw_phasor(multiword phasor[2], int limbs, unsigned_scalar x)
{
    multiword turns, factor, r, sums[2];
    mw_quarter_turns(&turns, limbs, x);
    mw_set(&factor, limbs, 0, 0);
    turns.limb[0] &= 3;
    const unsigned quadrant = turns.limb[0] + (turns.limb[1] >> 31);
    factor.limb[0] = quadrant;
    mw_add(&turns, &factor, 1);
    mw_from_chunks(&factor, limbs, half_pi_chunks);
    factor.limb[0] = 1;
    mw_mul(&r, &turns, &factor);
    mw_series(sums, &r, 1);
    mw_copy(&phasor[0], &sums[quadrant & 1]);
    mw_copy(&phasor[1], &sums[~quadrant & 1]);
    phasor[0].minus ^= ((quadrant + 1) & 2) != 0;
    phasor[1].minus ^= ((quadrant & 2) != 0) ^ ((x & SIGN_BIT) != 0);
}

/* The sign of a cos - b sin, if the limbs can tell it. */
RARE int cross_side(const multiword phasor[2], halfway a, halfway b)
{
    const int limbs = phasor[0].limbs;
    const int top = mw_exponent((a.one & ~SIGN_BIT) > (b.one & ~SIGN_BIT) ? a.one : b.one);
    multiword factor, first, second;
    mw_set_halfway(&factor, limbs, a, -top);
    mw_mul(&first, &factor, &phasor[0]);
    mw_set_halfway(&factor, limbs, b, -top);
    mw_mul(&second, &factor, &phasor[1]);
    mw_add(&first, &second, 1);
    return mw_sure_sign(&first);
}

RARE int circular_side(unsigned_scalar x, int which, halfway m)
{
    int side = 0;
    for (int limbs = FEWEST_LIMBS; !side && limbs <= LONGEST_LIMBS; limbs *= 2) {
        multiword phasor[2], difference;
        mw_phasor(phasor, limbs, x);
        if (which == TANGENT) {
            side = cross_side(phasor, m, exactly(POW2_BITS(0))) * (phasor[0].minus ? 1 : -1);
        } else {
            mw_set_halfway(&difference, limbs, m, 0);
            mw_add(&difference, &phasor[which == SINE], 1);
            side = -mw_sure_sign(&difference);
        }
    }
    return side;
}

/* The sign of atan2(y, x) - m. */
RARE int arctangent_side(unsigned_scalar y, unsigned_scalar x, halfway m)
{
    int side = 0;
    for (int limbs = FEWEST_LIMBS; !side && limbs <= LONGEST_LIMBS; limbs *= 2) {
        multiword midpoint, phasor[2];
        mw_set_halfway(&midpoint, limbs, m, 0);
        mw_series(phasor, &midpoint, 1);
        side = cross_side(phasor, exactly(y), exactly(x));
    }
    return side;
}

/* The end of b that is nearer to the sine, cosine or tangent of x. */
RARE real settled_circular(bracket b, real x, int which)
{
    lane_brackets apart = taken_apart(b);
    by_lane at = lanes_of(x);
    for (int i = 0; i < LANE_COUNT; i++)
        if (apart.side.each[i])
            leave_side(&apart.side, i, circular_side(at.each[i], which, midpoint_in(&apart, i)));
    return nearer_end(b, &apart);
}

/* The end of b that is nearer to atan2(y, x). */
RARE real settled_arctangent(bracket b, real y, real x)
{
    lane_brackets apart = taken_apart(b);
    by_lane rise = lanes_of(y), run = lanes_of(x);
    for (int i = 0; i < LANE_COUNT; i++)
        if (apart.side.each[i])
            leave_side(&apart.side, i,
                       arctangent_side(rise.each[i], run.each[i], midpoint_in(&apart, i)));
    return nearer_end(b, &apart);
}
