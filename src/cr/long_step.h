/* The long step chooses between two neighbouring floats, so it needs only the side of their
   midpoint m on which the exact value lies. That is the sign of a difference which takes no inverse
   function and no division: log x is above m if x is above e^m. So one series serves every
   function.

   The difference is worked out in multiwords, with 96 bits after the point, and again with 224 and
   480 while it is too small to trust. Its error is under 2^20 units of the last limb. That leaves
   460 bits, and a difference that is lost even in those is taken for a tie. docs/accuracy.md gives
   the published worst cases, which need under half as many. */
#pragma once

#include "arith/by_lane.h"
#include "cr/bracket.h"

#define FEWEST_LIMBS 4
#define LONGEST_LIMBS 16
#define LONG_GUARD 20

/* The number halfway between the floats with these bits. Infinity stands for 2^(emax + 1). */
typedef struct {
    unsigned_scalar one, other;
} halfway;

INLINE halfway make_halfway(unsigned_scalar one, unsigned_scalar other)
{
    halfway h = {one, other};
    return h;
}

INLINE halfway exactly(unsigned_scalar pattern) { return make_halfway(pattern, pattern); }

/* x = h 2^shift. */
RARE void mw_set_halfway(multiword *x, int limbs, halfway h, int shift)
{
    multiword other;
    mw_set(x, limbs, h.one, shift - 1);
    mw_set(&other, limbs, h.other, shift - 1);
    mw_add(x, &other, 0);
}

/* The sign of x, or 0 if it is under 2^LONG_GUARD units of its last limb. */
INLINE int mw_sure_sign(const multiword *x)
{
    const int last = x->limbs - 1;
    return mw_first(x) >= last && !(x->limb[last] >> LONG_GUARD) ? 0 : x->minus ? -1 : 1;
}

/* The even and the odd terms of the exponential's series: cosh r and sinh r, or if `circular`, cos
   r and sin r. With L limbs, a term adds an error of 2 L + 1 units, which the later ones multiply
   by under e^|r|. For |r| <= pi and 16 limbs there are under 120 terms, so each sum is good to 2^17
   units, and to e^|r| times the error of r. */
RARE void mw_series(multiword sums[2], const multiword *r, int circular)
{
    multiword terms[2];
    mw_set(&sums[0], r->limbs, POW2_BITS(0), 0);
    mw_copy(&sums[1], r);
    mw_copy(&terms[1], r);
    for (unsigned k = 2; mw_first(&terms[~k & 1]) < r->limbs; k++) {
        mw_mul(&terms[k & 1], r, &terms[~k & 1]);
        mw_divide(&terms[k & 1], k);
        mw_add(&sums[k & 1], &terms[k & 1], circular && (k & 2));
    }
}

/* A bracket, lane by lane. `side` starts as zero in the lanes that are decided, and the others are
   each given the sign of the exact value less the midpoint. */
typedef struct {
    by_lane one, other, side;
} lane_brackets;

INLINE lane_brackets taken_apart(bracket b)
{
    lane_brackets apart = {lanes_of(b.one), lanes_of(b.other),
                           lanes_where(either(lt(b.one, b.other), lt(b.other, b.one)))};
    return apart;
}

INLINE halfway midpoint_in(const lane_brackets *b, int lane)
{
    return make_halfway(b->one.each[lane], b->other.each[lane]);
}

INLINE void leave_side(by_lane *sides, int lane, int side)
{
    sides->each[lane] = (unsigned_scalar)(signed_scalar)side;
}

/* The end on that side. A tie goes to the even one. */
INLINE real nearer_end(bracket b, const lane_brackets *apart)
{
    real side = to_real(apart->side.together);
    mask rises = lt(b.one, b.other), falls = lt(b.other, b.one);
    mask is_odd = both(either(rises, falls), has_bits(bits(b.one), W(1)));
    mask beyond_midpoint = either(both(rises, gt(side, K(0.0))), both(falls, lt(side, K(0.0))));
    return choose(either(beyond_midpoint, both(is_zero(side), is_odd)), b.other, b.one);
}
