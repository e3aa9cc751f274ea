/* The size of the gamma function as e^exponent factor, both in double words. With a = |x|,

       Gamma(a) = Gamma(z) / (a P),    z = a + n,    P = (a + 1) (a + 2) ... (a + n - 1),

   where n is GAMMA_SHIFT for an a under that, and otherwise 1. Euler's reflection formula gives

       |Gamma(-a)| = P / (s Gamma(z)),    s = |sin(pi a)| / pi,

   and log Gamma(z) is Stirling's series,

       (z - 1/2) (log z - 1) + (log(2 pi) - 1) / 2 + 1 / (12 z) + S(1 / z^2) / z^3.

   Error of the exponent, which is absolute: it is mostly z times the fine logarithm's. In f32 that
   is 0.0002 u z log z, which is 0.035 u at z = 45, and in f64 it is 0.00002 u z, which is 0.004 u
   at z = 187. The fit and the roundings of the last term add 0.0003 u in f32, and 0.0001 u in f64.

   The factor is good to 0.0002 u of itself, most of which comes from the plain steps of the sine's
   series. But it is not normalised, and its low word holds every rounding of the high ones. Beside
   a = 0, that of P's middle factor b counts P' / P times, which makes 3.7 u in f32 and 10.4 u in
   f64. That of b^2 adds 1.3 u or 4.7 u, each product u, the sine up to 4u and the quotient 2u. So
   the low word is up to 12 u of the factor in f32 and 24 u in f64, and 6u where P = 1. */
#pragma once

#include "real/fine_log.h"
#include "real/whole.h"

#define GAMMA_SHIFT K(PICK(4.0, 8.0))

/* The core takes |x| between 2^-GAMMA_RANGE and 2^GAMMA_RANGE. Beyond, one term is enough. */
#define GAMMA_RANGE (DIGITS + 16)

// sollya: words((log(2 * pi) - 1) / 2)
TABLE stirling_constant[] = {
#if F32
    0x1.acfe3ap-2f,
    -0x1.e6d052p-27f,
#else
    0x1.acfe390c97d69p-2,
    0x1.3494bc9001442p-56,
#endif
};

// sollya: words(1 / 12)
TABLE one_twelfth[] = {
#if F32
    0x1.555556p-4f,
    -0x1.555556p-29f,
#else
    0x1.5555555555555p-4,
    0x1.5555555555555p-58,
#endif
};

// sollya: stirling_rest(pick(4, 8), pick(3, 6))
TABLE stirling_poly[] = {
#if F32
    /* absolute error 2^-38.7 */
    -0x1.6c16cp-9f,
    0x1.a00efap-11f,
    -0x1.34857cp-11f,
    0x1.56eca8p-11f,
#else
    /* absolute error 2^-67.1 */
    -0x1.6c16c16c16c0fp-9,  0x1.a01a019fea118p-11, -0x1.3813807735c29p-11, 0x1.b950be073ef55p-11,
    -0x1.f6405d81649a3p-10, 0x1.99f31ade3aa85p-8,  -0x1.64584dd01ce76p-6,
#endif
};

/* sin(pi r) / (pi r), in r^2. */
// sollya: fit_in_words(sine_ratio(pi), pick(6, 10), 4, [0; 0.25])
TABLE sinc_poly[] = {
#if F32
    /* relative error 2^-43.8 */
    0x1p0f,         -0x1.2p-44f,  -0x1.a51a66p0f, -0x1.28b63p-27f, 0x1.9f9cb4p-1f,  -0x1.31588p-30f,
    -0x1.86a8ep-3f, 0x1.366p-37f, 0x1.ac667ap-6f, -0x1.333a4ep-9f, 0x1.2a8404p-13f,
#else
    /* relative error 2^-80.8 */
    0x1p0,
    -0x1.1363b88p-81,
    -0x1.a51a6625307d3p0,
    -0x1.1872db4ca3cdcp-55,
    0x1.9f9cb402bc46cp-1,
    0x1.47e04f7a470f8p-55,
    -0x1.86a8e4720db67p-3,
    0x1.3682508598fp-57,
    0x1.ac6805cf35082p-6,
    -0x1.33816aa45f2e8p-9,
    0x1.374719f9c5679p-13,
    -0x1.d42497f61d6d6p-18,
    0x1.0fc951cb4b1ffp-22,
    -0x1.f5c9b01ec061p-28,
    0x1.6f632f66c4ff6p-33,
#endif
};

typedef struct {
    dword exponent, factor;
} gamma_parts;

/* The low word of z counts through the derivative, log z - 1 / (2 z) - 1 / (12 z^2). Above 2^30 the
   terms in 1 / z do not show, and are kept from underflow. */
INLINE dword stirling_series(dword z)
{
    dword logarithm = fine_log(bits(z.hi));
    real capped = min(z.hi, POW2(30)), inverse = K(1.0) / capped, square = inverse * inverse;
    dword first = dw_div(DWORD(one_twelfth), widen(capped));
    dword head =
        dw_mul(fast_two_sum(z.hi, K(-0.5)), make_dword(logarithm.hi - K(1.0), logarithm.lo));
    dword sum = dw_fast_add(head, dw_fast_add(DWORD(stirling_constant), first));
    real slope = fma(K(-0.5) - first.hi, inverse, logarithm.hi);
    return make_dword(
        sum.hi, fma(inverse * square, polynomial(square, stirling_poly), fma(z.lo, slope, sum.lo)));
}

/* P, with its factors paired about the middle one, b. Each b^2 - k^2 is exact. */
INLINE dword rising_product(real a)
{
    dword b = sorted_two_sum(a, K(0.5) * GAMMA_SHIFT), b2 = dw_square(b);
    dword product = dw_mul(b, make_dword(b2.hi - K(1.0), b2.lo));
#if !F32
    product = dw_mul(product,
                     dw_mul(make_dword(b2.hi - K(4.0), b2.lo), make_dword(b2.hi - K(9.0), b2.lo)));
#endif
    return product;
}

/* sin(pi r) / (pi r), for |r| <= 1/2. */
INLINE dword sinc_of_square(dword r2) { return dw_polynomial(r2, sinc_poly, 4); }

INLINE dword sinpi_over_pi(real a)
{
    real r = abs(a - nearest_to_size(a));
    return dw_times(sinc_of_square(two_product(r, r)), r);
}

/* At a pole, the factor's low word is NaN. */
INLINE gamma_parts gamma_reduce(real x)
{
    real a = abs(x);
    mask small = lt(a, GAMMA_SHIFT), negative = lt(x, K(0.0));
    dword exponent = stirling_series(sorted_two_sum(a, choose(small, GAMMA_SHIFT, K(1.0))));
    dword product = dw_choose(small, rising_product(a), widen(K(1.0)));
    gamma_parts parts = {dw_flip_sign(exponent, x),
                         dw_div(dw_choose(negative, product, widen(K(1.0))),
                                dw_choose(negative, sinpi_over_pi(a), dw_times(product, a)))};
    return parts;
}

/* Whether x is a negative whole number, or -inf. */
INLINE mask is_negative_whole(real x)
{
    return both(lt(x, K(0.0)), eq(nearest_to_size(abs(x)), -x));
}

/* A real with the sign of Gamma(x), which is negative where x < 0 and floor(x) is odd. Then -x / 2
   has a fraction under 1/2, and so is above its nearest whole number. */
INLINE real sign_of_gamma(real x)
{
    real pairs = K(0.5) * max(K(0.5), abs(x));
    return from_bits(bits(x) & bits(nearest_to_size(pairs) - pairs));
}
