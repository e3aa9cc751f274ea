/* The roots of unity e^(-2 pi i k / n), each part correctly rounded, for n < 2^32. Since that
   defines them, any place may compute them in its own way. sinpi and cospi would not do, as 2 k / n
   would be rounded first. This file's user has included the arithmetic of packs.

   Integer arithmetic takes the angle to t pi/4, where t = a / n is from 0 to 1. Its cosine and sine
   are polynomials in double words. Where their error leaves the rounding in doubt, which happens to
   one root in several thousand, Taylor's series is summed in multiwords.

   Error: a polynomial's terms from t^8 on are under 2^-18, and have two roundings. With the fit and
   the double words, that is under 2^-(p + 15) of the result. The multiwords are good to 2^-90 of it
   in f32 and 2^-154 in f64. It is assumed, and not proved, that this settles every root. */
#pragma once

#include "arith/by_lane.h"
#include "arith/polynomial.h"

#define ROOT_HEADS 4
#define ROOT_DOUBT POW2(-DIGITS - 14)
#define ROOT_LIMBS PICK(5, 7)

// sollya: fit_in_words(factorial_series(-pi^2 / 16, 0, 2), pick(5, 8), 4, [0; 1])
TABLE octant_cos_poly[] = {
#if F32
    /* relative error 2^-43.7 */
    0x1p0f,         -0x1.2p-44f,      -0x1.3bd3ccp-2f, -0x1.37a174p-27f, 0x1.03c1fp-6f,
    0x1.cf5fep-32f, -0x1.55d3bap-12f, 0x1.0f9d8p-37f,  0x1.e1e764p-19f,  -0x1.a0d92cp-26f,
#else
    /* relative error 2^-75.5 */
    0x1p0,
    -0x1.5dc8ef54p-76,
    -0x1.3bd3cc9be45dep-2,
    -0x1.691e13cff2602p-56,
    0x1.03c1f081b5ac4p-6,
    -0x1.485d674c973d6p-60,
    -0x1.55d3c7e3cbfecp-12,
    -0x1.974be85e9656ap-66,
    0x1.e1f5068919873p-19,
    -0x1.a6d1f29ef9086p-26,
    0x1.f9d3851e5b6d4p-34,
    -0x1.b6dd5369021ddp-42,
    0x1.1e240b754308p-50,
#endif
};

// sollya: fit_in_words(pi / 4 * factorial_series(-pi^2 / 16, 1, 2), pick(5, 8), 4, [0; 1])
TABLE octant_sin_poly[] = {
#if F32
    /* relative error 2^-47.6 */
    0x1.921fb6p-1f, -0x1.777a6p-26f,  -0x1.4abbcep-4f, -0x1.895f2p-30f, 0x1.466bc6p-9f,
    0x1.c4ca1p-35f, -0x1.32d2c6p-15f, -0x1.1ff08p-41f, 0x1.5071cep-22f, -0x1.dd53d4p-30f,
#else
    /* relative error 2^-79.9 */
    0x1.921fb54442d18p-1,  0x1.1a6262ca2d258p-55,  -0x1.4abbce625be53p-4,  0x1.055320b964c9p-58,
    0x1.466bc6775aae2p-9,  -0x1.7b156a9c1e7a4p-64, -0x1.32d2cce62bd81p-15, -0x1.fc96725afcaf2p-69,
    0x1.50783487edca6p-22, -0x1.e3074fdc94f16p-30, 0x1.e8f43183c859dp-38,  -0x1.6faa797d6a247p-46,
    0x1.a77602300e117p-55,
#endif
};

// sollya: chunks(pi / 4, pick(6, 4))
TABLE quarter_pi_chunks[] = {
#if F32
    0x1.921fb4p-1f, 0x1.4442dp-1f, 0x1.846988p-1f, 0x1.8cc516p-1f, 0x1.01b838p-1f, 0x1.a25204p-1f,
#else
    0x1.921fb54442d18p-1,
    0x1.1a62633145c06p-2,
    0x1.c1cd129024e08p-2,
    0x1.14cf98e804176p-2,
#endif
};

/* The angle 2 pi k / n is in this eighth of the circle, a / n of it from the nearest axis. */
typedef struct {
    int eighth;
    lb_i64 a;
} octant_place;

INLINE octant_place place_of_root(lb_i64 k, lb_i64 n)
{
    const lb_i64 eighth = 8 * k / n, rest = 8 * k - eighth * n;
    octant_place place = {(int)eighth, eighth & 1 ? n - rest : rest};
    return place;
}

/* A root, from the cosine and sine in the first octant. */
INLINE pack root_from(int eighth, pack point)
{
    const pack near = eighth & 1 ? point : pack_conj(point);
    const pack turned = (eighth + 1) & 2 ? times_i(near) : near;
    return (eighth + 3) & 4 ? pack_sub(pack_of(0, 0), turned) : turned;
}

/* The bits of the cosine or the sine of a pi / (4 n). */
RARE unsigned_scalar long_octant_part(unsigned a, unsigned n, unsigned is_sine)
{
    multiword turn, minus_square, term, sum, next;
    mw_set(&term, ROOT_LIMBS, 0, 0);
    term.limb[0] = a;
    mw_divide(&term, n);
    mw_from_chunks(&sum, ROOT_LIMBS, quarter_pi_chunks);
    mw_mul(&turn, &term, &sum);
    mw_mul(&minus_square, &turn, &turn);
    minus_square.minus = 1;
    mw_set(&term, ROOT_LIMBS, POW2_BITS(0), 0);
    if (is_sine)
        mw_copy(&term, &turn);
    mw_copy(&sum, &term);
    for (unsigned k = 1 + is_sine; mw_first(&term) < ROOT_LIMBS; k += 2) {
        mw_mul(&next, &term, &minus_square);
        mw_divide(&next, k * (k + 1));
        mw_add(&sum, &next, 0);
        mw_copy(&term, &next);
    }
    const int place = mw_leading_place(&sum);
    return mw_fraction(&sum, place) - ((unsigned_scalar)place << FRACTION) +
           (mw_window(&sum, place + DIGITS) & 1);
}

INLINE dword exact_count(word n)
{
    return fast_two_sum(to_real(n >> 16) * POW2(16), to_real(n & 0xffff));
}

INLINE real rounded_octant_part(dword x, word a, unsigned n, unsigned is_sine)
{
    const real doubt = x.hi * ROOT_DOUBT;
    const mask is_unsure = lt(x.hi + (x.lo - doubt), x.hi + (x.lo + doubt));
    if (!any(is_unsure))
        return rounded(x);
    by_lane result = lanes_of(rounded(x)), chosen = lanes_where(is_unsure), counts = {a};
    for (int i = 0; i < LANE_COUNT; i++)
        if (chosen.each[i])
            result.each[i] = long_octant_part((unsigned)counts.each[i], n, is_sine);
    return from_bits(result.together);
}

/* The cosine and sine of a pi / (4 n), for a <= n. */
INLINE cplx octant_point(word a, unsigned n)
{
    const dword t = normalised(dw_div(exact_count(a), exact_count(W(n)))), z = dw_square(t);
    const dword cosine = dw_polynomial(z, octant_cos_poly, ROOT_HEADS);
    const dword sine = dw_mul(dw_polynomial(z, octant_sin_poly, ROOT_HEADS), t);
    return make_cplx(rounded_octant_part(cosine, a, n, 0), rounded_octant_part(sine, a, n, 1));
}
