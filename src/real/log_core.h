/* The natural logarithm as a double word, for every function that needs one.

   Each binade is cut into 16 cells, centred on 1 + j/16. With x = 2^e m and m in cell j,

       log x = (16 e + j) log(2)/16 + offset[j] + log(1 + r),    r = m inverse[j] - 1.

   inverse[j] has so few bits that r is exact, and |r| < 0.0342. It passes the end of the fit in
   one cell, where the logarithm is at least 0.29 in size. The cell around 1 has inverse 1 and
   offset 0, so nothing cancels there. The high words of log(2)/16 and offset[j] lie on a grid
   coarse enough that their sum is exact.

   Error: the polynomial term r^2 P(r) is under 1/59 of the result. It has four roundings, two of
   which count in part, and its fit adds 0.01 u: under 0.08 u in all. dw_log rounds r too, which
   makes 0.1 u. */
#pragma once

#include "arith/dword.h"
#include "arith/exponent.h"
#include "arith/polynomial.h"
#include "arith/tiny.h"

/* Each row holds the two words of the offset, the inverse, and a zero that fills it up. */
// sollya: rows(log_row)
TABLE log_rows[] = {
#if F32
    0x0p0f,      0x0p0f,           0x1p0f,      0x0p0f,           0x1.5bap-6f, -0x1.193bdcp-21f,
    0x1.ep-1f,   0x0p0f,           0x1.de4p-6f, -0x1.b9b76p-20f,  0x1.c8p-1f,  0x0p0f,
    0x1.472p-5f, 0x1.c58312p-20f,  0x1.bp-1f,   0x0p0f,           0x1.b88p-5f, -0x1.61929cp-20f,
    0x1.98p-1f,  0x0p0f,           0x1.9d5p-5f, 0x1.28b2ep-20f,   0x1.88p-1f,  0x0p0f,
    0x1.2p-4f,   -0x1.0e00c2p-20f, 0x1.7p-1f,   0x0p0f,           0x1.24ap-4f, -0x1.8d0b76p-24f,
    0x1.6p-1f,   0x0p0f,           0x1.a2bp-5f, 0x1.106472p-24f,  0x1.58p-1f,  0x0p0f,
    0x1.c5fp-5f, 0x1.cd0d7ap-19f,  0x1.48p-1f,  0x0p0f,           0x1.fccp-5f, 0x1.3c306p-20f,
    0x1.38p-1f,  0x0p0f,           0x1.6ebp-5f, -0x1.cb1eecp-19f, 0x1.3p-1f,   0x0p0f,
    0x1.cc8p-6f, -0x1.ff24b8p-20f, 0x1.28p-1f,  0x0p0f,           0x1.4a9p-5f, 0x1.1f391ep-20f,
    0x1.18p-1f,  0x0p0f,           0x1.aa4p-6f, 0x1.54f78cp-19f,  0x1.1p-1f,   0x0p0f,
    0x1.9b4p-7f, -0x1.51083cp-22f, 0x1.08p-1f,  0x0p0f,
#else
    0x0p0,
    0x0p0,
    0x1p0,
    0x0p0,
    0x1.5b9dcd8848p-6,
    -0x1.78890c504fa24p-47,
    0x1.ep-1,
    0x0p0,
    0x1.de3919228p-6,
    0x1.966351d5a9eb3p-45,
    0x1.c8p-1,
    0x0p0,
    0x1.47238b0624p-5,
    0x1.1f49b3d2ca132p-46,
    0x1.bp-1,
    0x0p0,
    0x1.b87d3cdac8p-5,
    0x1.2308a7da0687bp-45,
    0x1.98p-1,
    0x0p0,
    0x1.9d525165cp-5,
    0x1.19731f15dfd25p-48,
    0x1.88p-1,
    0x0p0,
    0x1.1ffef1ff3ep-4,
    0x1.9197d4fd0053bp-48,
    0x1.7p-1,
    0x0p0,
    0x1.249fe72f48p-4,
    0x1.354f8e7466c71p-45,
    0x1.6p-1,
    0x0p0,
    0x1.a2b0220c9p-5,
    -0x1.a0b359c65209p-45,
    0x1.58p-1,
    0x0p0,
    0x1.c5f73435e8p-5,
    0x1.ce040fb8d8c47p-45,
    0x1.48p-1,
    0x0p0,
    0x1.fcc27860cp-5,
    0x1.92cfa551e39e4p-50,
    0x1.38p-1,
    0x0p0,
    0x1.6ea8d3844cp-5,
    0x1.25ce98ea62822p-45,
    0x1.3p-1,
    0x0p0,
    0x1.cc78036d2p-6,
    0x1.32fa5cd8015c4p-45,
    0x1.28p-1,
    0x0p0,
    0x1.4a923e723cp-5,
    0x1.73668a281ef7fp-45,
    0x1.18p-1,
    0x0p0,
    0x1.aa4aa7bc6p-6,
    0x1.1380975af7b77p-45,
    0x1.1p-1,
    0x0p0,
    0x1.9b3d5def9p-7,
    -0x1.f90f103419371p-45,
    0x1.08p-1,
    0x0p0,
#endif
};

// sollya: on_grid(log(2) / 16, log_grid)
TABLE log_cell_width[] = {
#if F32
    0x1.62ep-5f,
    0x1.0bfbe8p-19f,
#else
    0x1.62e42fefa4p-5,
    -0x1.8432a1b0e2634p-47,
#endif
};

// sollya: fit(log1p(x), x, degrees(2, pick(5, 10), 1), [-0.0333; 0.0313])
TABLE log_poly[] = {
#if F32
    /* relative error 2^-31.0 */
    -0x1.fffffcp-2f,
    0x1.55553p-2f,
    -0x1.0039b2p-2f,
    0x1.9b8026p-3f,
#else
    /* relative error 2^-61.4 */
    -0x1p-1,
    0x1.55555555554cdp-2,
    -0x1.fffffffffeab6p-3,
    0x1.9999999bfd1f4p-3,
    -0x1.55555574189cap-3,
    0x1.24922e3a568ddp-3,
    -0x1.fffe51331d7d5p-4,
    0x1.c80d0b32eb033p-4,
    -0x1.9d84586442f3fp-4,
#endif
};

typedef struct {
    dword base;   /* log x - log(1 + r) */
    real r;       /* x inverse - 1 */
    real inverse; /* valid for x under 2^(EMAX - 1) */
} log_reduced;

/* Reduces the positive normal number with these bits, or what normal_pattern gives. */
INLINE log_reduced log_reduce(word x)
{
    word from_one = x - (POW2_BITS(0) - BIT(FRACTION - 5));
    word binade = from_one & ~FRACTION_BITS;
    word cell = shift_signed(from_one, FRACTION - 4);
    real k = to_real(cell), row[3];
    lookup_row(log_rows, 4, cell, 3, row);
    real inverse = row[2];
    log_reduced reduced = {make_dword(fma(k, splat(log_cell_width[0]), row[0]),
                                      fma(k, splat(log_cell_width[1]), row[1])),
                           fma(from_bits(x - binade), inverse, K(-1.0)),
                           from_bits(bits(inverse) - binade)};
    return reduced;
}

/* base + linear + r^2 P(r), where linear is the high word of r. */
INLINE dword log_assemble(dword base, real linear, real r, real r2)
{
    dword sum = fast_two_sum(base.hi, linear);
    return make_dword(sum.hi, fma(r2, split_polynomial(r, r2, log_poly), sum.lo + base.lo));
}

/* log x. The low word is up to 1/59 of the high one. */
INLINE dword log_core(word x)
{
    log_reduced at = log_reduce(x);
    return log_assemble(at.base, at.r, at.r, at.r * at.r);
}

/* The same for a double word x, normal and under 2^(EMAX - 1). */
INLINE dword dw_log(dword x)
{
    log_reduced at = log_reduce(bits(x.hi));
    dword base = make_dword(at.base.hi, fma(x.lo, at.inverse, at.base.lo));
    real r = fma(x.lo, at.inverse, at.r);
    return log_assemble(base, at.r, r, flushed_square(r, 2));
}

/* Under this, 1 + t as a double word holds t too coarsely, and t^3 / 3 is negligible. */
#define LOG_NEAR_ONE POW2(9 - DIGITS)

/* log(1 + t) for such a t, times the power of two by which t_scaled is t. */
INLINE dword log_near_one(dword t_scaled, real t)
{
    return make_dword(t_scaled.hi, fma(t_scaled.hi, K(-0.5) * t, t_scaled.lo));
}

/* log(1 + t), for a normalised t above -1 and under 2^(EMAX - 1). */
INLINE dword dw_log1p(dword t)
{
    dword sum = dw_plus_low(fast_two_sum(K(1.0), t.hi), t.lo);
    return dw_choose(lt(abs(t.hi), LOG_NEAR_ONE), log_near_one(t, t.hi), dw_log(sum));
}

/* e log 2, for a whole e no larger than an exponent. */
INLINE dword log_of_two_to(real e)
{
    real cells = K(16.0) * e;
    return make_dword(cells * splat(log_cell_width[0]), cells * splat(log_cell_width[1]));
}

/* The rare cases of a logarithm in any base. */

INLINE mask log_is_rare(real x) { return is_not_positive_normal(x); }

/* -inf at zero, inf at inf, and NaN at a negative x or a NaN. */
INLINE real log_everyday(real x, mask *known)
{
    *known = is_not_positive_finite(x);
    return choose(ge(x, K(0.0)), (x - K(1.0)) * INF, QUIET_NAN);
}

/* y where x is positive and finite, and otherwise log x. */
INLINE real log_special(real x, real y)
{
    mask known;
    real special = log_everyday(x, &known);
    return choose(known, special, y);
}
