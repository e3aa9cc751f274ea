/* The angle for powers, whose exponent multiplies its error. It is atan_core's method with sixteen
   pivots, c = j/16, so that |t| <= 1/31, and with t^3 / 3 as a double word.

   Error, relative to the angle: t is good to a few u^2, and the terms after t^3 / 3 are under 2^-22
   of the angle, so their roundings do not show. In f32 the fit leaves 0.00011 u. The pivot's low
   word is under 2^-16 of the angle, and its four roundings add 0.00006 u. So the angle is good to
   0.0002 u in f32, and to 0.00001 u in f64. */
#pragma once

#include "real/atan_core.h"
#include "real/fine_log.h"

/* atan c as two words. */
// sollya: rows(atan_row)
TABLE atan_rows[] = {
#if F32
    0x0p0f,           0x0p0f,           0x1.ff56p-5f,     -0x1.1234cp-23f, 0x1.fd5cp-4f,
    -0x1.5954f4p-22f, 0x1.7b978p-3f,    0x1.a5e72ep-22f,  0x1.f5b78p-3f,   -0x1.0369cp-22f,
    0x1.36278p-2f,    -0x1.91f028p-23f, 0x1.6f618p-2f,    0x1.41e4dep-22f, 0x1.a64fp-2f,
    -0x1.3c33dcp-22f, 0x1.dac68p-2f,    -0x1.f53c8ap-23f, 0x1.0657ep-1f,   0x1.29b662p-22f,
    0x1.1e00cp-1f,    -0x1.508406p-23f, 0x1.345fp-1f,     0x1.cce37cp-25f, 0x1.4979p-1f,
    -0x1.736584p-23f, 0x1.5d58ap-1f,    -0x1.e3a594p-23f, 0x1.700a8p-1f,   -0x1.d43dcep-24f,
    0x1.819dp-1f,     0x1.6e2b14p-22f,
#else
    0x0p0,
    0x0p0,
    0x1.ff55bb72cfep-5,
    -0x1.639269b0da47ep-53,
    0x1.fd5ba9aac2f8p-4,
    -0x1.239a6ed0cec18p-52,
    0x1.7b97b4bce5bp-3,
    0x1.1347b0b4f881dp-54,
    0x1.f5b75f92c80cp-3,
    0x1.d62adb8f3debfp-51,
    0x1.362773707ebcp-2,
    0x1.79a716aed2635p-51,
    0x1.6f61941e4dfp-2,
    -0x1.ee31d5737b749p-51,
    0x1.a64eec3cc24p-2,
    -0x1.a49bd836a17p-53,
    0x1.dac670561bb4p-2,
    0x1.ed15bf9117b2fp-51,
    0x1.0657e94db30dp-1,
    -0x1.d5b495f6349e6p-56,
    0x1.1e00babdefebp-1,
    0x1.f9b5c835e1666p-52,
    0x1.345f01cce37cp-1,
    -0x1.2efdeec838efp-51,
    0x1.4978fa3269eep-1,
    0x1.2483350fe548bp-53,
    0x1.5d58987169b2p-1,
    -0x1.fbff5c6d0e861p-51,
    0x1.700a7c578463p-1,
    0x1.e73cb2da55211p-52,
    0x1.819d0b7158a5p-1,
    -0x1.9bf76229d3b91p-52,
#endif
};

// sollya: fit(atan(x), x - high(1/3) * x^3, degrees(3, pick(5, 11), 2), [0; 1/31])
TABLE fine_atan_poly[] = {
#if F32
    /* relative error 2^-37.2 */
    0x1.48813ap-24f,
    0x1.992d3p-3f,
#else
    /* relative error 2^-74.0 */
    -0x1.2ab79741b556fp-56, 0x1.999999999952cp-3,  -0x1.2492491fca10ep-3,
    0x1.c71c29a4fde0fp-4,   -0x1.73660f4d43225p-4,
#endif
};

/* The angle of (x, y) for y >= 0, normalised. */
INLINE dword fine_angle(real y, real x)
{
    octant at = octant_of(widen(y), widen(x));
    real s = abs(at.s.hi), b = at.b.hi;
    real shifted = fma(min(s / b, K(0.9375)), K(16.0), ROUNDER),
         c = (shifted - ROUNDER) * K(0.0625);
    dword t = dw_div(widen(fma(-c, b, s)), fast_two_fma(c, s, b));

    dword t2 = dw_square(t), cube = dw_mul(t2, t);
    dword series = fast_two_fma(cube.hi, -splat(one_third[0]), t.hi);
    real lo = fma(cube.hi, polynomial(t2.hi, fine_atan_poly),
                  fma(cube.lo, -splat(one_third[0]), series.lo + t.lo));
    real pivot[2];
    lookup_row(atan_rows, 2, bits(shifted), 2, pivot);
    dword sum = dw_plus_low(fast_two_sum(pivot[0], series.hi), pivot[1] + lo);
    return normalised(plus_quarter_turns(at.quarters, dw_flip_sign(sum, at.s.hi)));
}
