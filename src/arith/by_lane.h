/* From lanes to multiwords, one lane at a time, and back. */
#pragma once

#include "arith/multiword.h"
#include "arith/scaled.h"

#define LANE_COUNT ((int)sizeof(word) / PICK(4, 8))

typedef union {
    word together;
    unsigned_scalar each[LANE_COUNT];
} by_lane;

INLINE by_lane lanes_of(real x)
{
    by_lane apart = {bits(x)};
    return apart;
}

/* Zero in the lanes where m does not hold. */
INLINE by_lane lanes_where(mask m) { return lanes_of(choose(m, K(1.0), K(0.0))); }

/* The leading bits of a multiword in each lane: two floats from 1 up to 2 in size, of which the
   second's fraction follows the first's, and the exponent. */
typedef struct {
    by_lane first_bits, next_bits, octaves;
} leading_bits;

INLINE leading_bits no_leading_bits(void)
{
    leading_bits none = {lanes_of(K(1.0)), lanes_of(K(1.0)), lanes_of(K(0.0))};
    return none;
}

/* x is from 2^-place up to twice that. For zero, the place is past the last limb. */
INLINE int mw_leading_place(const multiword *x)
{
    int place = 32 * mw_first(x) - 31;
    while (place < 32 * x->limbs && !mw_window(x, place))
        place++;
    return place;
}

/* The float whose fraction is the bits of x after 2^-place. */
INLINE unsigned_scalar mw_fraction(const multiword *x, int place)
{
    lb_u64_ window = (lb_u64_)mw_window(x, place + 32) << 32 | mw_window(x, place + 64);
    return (x->minus ? SIGN_BIT : 0) | POW2_BITS(0) | (unsigned_scalar)(window >> (64 - FRACTION));
}

/* Puts x 2^shift in a lane. Zero gets the shift that stands for it. */
RARE void mw_leave(leading_bits *to, int lane, const multiword *x, int shift)
{
    int place = mw_leading_place(x), exponent = place < 32 * x->limbs ? shift - place : -8 * EMAX;
    to->first_bits.each[lane] = mw_fraction(x, place);
    to->next_bits.each[lane] = mw_fraction(x, place + FRACTION);
    to->octaves.each[lane] = (unsigned_scalar)(signed_scalar)exponent;
}

INLINE scaled scaled_from(const leading_bits *x)
{
    real next = from_bits(x->next_bits.together);
    real lo = (next - with_sign(K(1.0), next)) * POW2(-FRACTION);
    return make_scaled(fast_two_sum(from_bits(x->first_bits.together), lo),
                       to_real(x->octaves.together));
}
