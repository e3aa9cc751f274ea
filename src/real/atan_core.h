/* An angle from two sides, as a double word, for every function that needs an arctangent.

   With |s| <= b, and c = 0 up to |s| = b/4 and +-1/2 beyond,

       atan(s / b) = atan c + atan t,    t = (s - c b) / (b + c s),    |t| <= 1/3.

   The numerator is exact by Sterbenz's lemma and t is a double word. The high words of pi/2 and
   2 atan(1/2) lie on a grid coarse enough that their multiples add exactly.

   Error, relative to the angle: t is good to a few u^2. For c = 0, the term t^3 P(t^2) is under
   1/48 of the angle and has four roundings, in t^2, P and the two products: 0.083 u. The low word
   of t is up to 2u of it, and lacks its factor's term in t^4: 0.008 u. The fit adds 0.047 u in f32,
   and 0.004 u in f64. For c = 1/2 the term is under 1/67 of the angle, but is rounded up to three
   more times as the low words are summed. That is 0.105 u at t = 1/3, where the low word and the
   fit add 0.03 u, and 0.09 u at t = -2/9, where they add 0.05 u. So the angle is good to 0.14 u.

   In dw_angle, each u of a side that lies in its low word adds 0.01 u, through the same missing
   term. */
#pragma once

#include "arith/polynomial.h"
#include "arith/tiny.h"
#include "real/quarter_turns.h"

// sollya: on_grid(2 * atan(1/2), 2^(4 - p))
TABLE atan_twice_pivot[] = {
#if F32
    0x1.dac68p-1f,
    -0x1.f53c8ap-22f,
#else
    0x1.dac670561bb5p-1,
    -0x1.2ea406ee84d0fp-54,
#endif
};

// sollya: fit(atan(x), x, degrees(3, pick(9, 21), 2), [0; 0.33334])
TABLE atan_poly[] = {
#if F32
    /* relative error 2^-28.4 */
    -0x1.555522p-2f,
    0x1.997604p-3f,
    -0x1.20b29ap-3f,
    0x1.6fdc74p-4f,
#else
    /* relative error 2^-61.0 */
    -0x1.555555555554bp-2, 0x1.999999999769p-3,  -0x1.24924923469e3p-3, 0x1.c71c7103e92fcp-4,
    -0x1.745cf623a9ce7p-4, 0x1.3b1032ae179abp-4, -0x1.10d45c9cb9a27p-4, 0x1.dc8bd8a77f922p-5,
    -0x1.89208f520fc3fp-5, 0x1.c98fd12f03844p-6,
#endif
};

INLINE real atan_pivot(real s, real b)
{
    return choose(gt(abs(s), K(0.25) * b), with_sign(K(0.5), s), K(0.0));
}

/* quarters pi/2 + atan c + atan(above / under). */
INLINE dword atan_assemble(real quarters, real c, dword above, dword under)
{
    dword t = dw_div(above, under);
    /* In f32, flushed_square would perturb some squares that show. */
    real kept = zero_where(lt(abs(t.hi), POW2(-40)), t.hi);
    real t2 = F32 ? kept * kept : flushed_square(t.hi, 3);
    real tail = fma(t2, fma(t.hi, polynomial(t2, atan_poly), -t.lo), t.lo);
    real base_hi = fma(c, splat(atan_twice_pivot[0]), quarters * splat(quarter_turn_words[0]));
    real base_lo =
        fma(c, splat(atan_twice_pivot[1]), fma(quarters, splat(quarter_turn_words[1]), tail));
    return dw_plus_low(fast_two_sum(base_hi, t.hi), base_lo);
}

/* quarters pi/2 + atan(s / b), for |s| <= b and quarters 0, 1 or 2. */
INLINE dword atan_core(real quarters, real s, real b)
{
    real c = atan_pivot(s, b);
    return atan_assemble(quarters, c, widen(fma(-c, b, s)), fast_two_fma(c, s, b));
}

/* The angle of a point in the upper half plane is quarters pi/2 + atan(s / b): measured from the
   nearer half of the real axis, or from the imaginary axis if that is nearer. */
typedef struct {
    real quarters;
    dword s, b;
} octant;

INLINE octant octant_of(dword y, dword x)
{
    mask steep = gt(y.hi, abs(x.hi));
    octant at = {choose(steep, K(1.0), K(1.0) - with_sign(K(1.0), x.hi)),
                 dw_choose(steep, dw_negate(x), dw_flip_sign(y, x.hi)),
                 make_dword(max(y.hi, abs(x.hi)), choose(steep, y.lo, flip_sign(x.lo, x.hi)))};
    return at;
}

/* The angle of (x, y), for y >= 0. */
INLINE dword angle_of(real y, real x)
{
    octant at = octant_of(widen(y), widen(x));
    return atan_core(at.quarters, at.s.hi, at.b.hi);
}

INLINE dword dw_angle(dword y, dword x)
{
    octant at = octant_of(y, x);
    real c = atan_pivot(at.s.hi, at.b.hi);
    dword above = make_dword(fma(-c, at.b.hi, at.s.hi), fma(-c, at.b.lo, at.s.lo));
    dword under = dw_plus_low(fast_two_fma(c, at.s.hi, at.b.hi), fma(c, at.s.lo, at.b.lo));
    return atan_assemble(at.quarters, c, above, under);
}
