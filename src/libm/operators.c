/* C's complex * and /, for which GCC and Clang call their runtime library. That library's bits
   depend on its version, and on AArch64 it is built with fused operations. These have, everywhere,
   the bits of GCC 12's on x86-64. They are less accurate than lb_mul and lb_div. */
#include <float.h>
#include <stdbool.h>
#include <tgmath.h>

#include <lastbit/generic.h>

#ifdef __ELF__
/* A power of two for both operands of a division, which keeps Smith's method in range. */
static double scale_f64(double a, double b, double c, double d)
{
    const double huge = DBL_MAX / 2, larger = fabs(c) < fabs(d) ? fabs(d) : fabs(c);
    const double roomy = huge * DBL_EPSILON; /* what is below this can be lifted */
    const bool has_tiny_part = fabs(a) < DBL_MIN || fabs(b) < DBL_MIN;
    const bool has_room = fabs(a) < roomy && fabs(b) < roomy && larger < roomy;
    if (larger >= huge)
        return 0.5;
    return larger < DBL_EPSILON || (has_tiny_part && has_room) ? 1 / DBL_EPSILON : 1;
}

/* Smith's method, with Baudin and Smith's order of operations for a ratio that underflows
   ("A robust complex division in Scilab", 2012). */
static lb_cf64 quotient_f64(double a, double b, double c, double d)
{
    const bool is_steep = fabs(c) < fabs(d);
    const double large = is_steep ? d : c, small = is_steep ? c : d;
    const double ratio = small / large, divisor = small * ratio + large;
    const bool is_normal = fabs(ratio) > DBL_MIN;
    const double ar = is_normal ? a * ratio : small * (a / large);
    const double br = is_normal ? b * ratio : small * (b / large);
    return is_steep ? (lb_cf64){(ar + b) / divisor, (br - a) / divisor}
                    : (lb_cf64){(a + br) / divisor, (b - ar) / divisor};
}

/* In double precision, the textbook's formula stays in range. */
static lb_cf32 quotient_f32(double a, double b, double c, double d)
{
    const double divisor = c * c + d * d;
    return (lb_cf32){(float)((a * c + b * d) / divisor), (float)((b * c - a * d) / divisor)};
}

#define REAL float
#define COMPLEX lb_cf32
#define OF_TYPE(name) name##_f32
#define NATIVE lb_native_from_cf32
#define SCALE(a, b, c, d) 1
#define MULTIPLY __wrap___mulsc3
#define DIVIDE __wrap___divsc3
#include "libm/annex_g.h"

#define REAL double
#define COMPLEX lb_cf64
#define OF_TYPE(name) name##_f64
#define NATIVE lb_native_from_cf64
#define SCALE scale_f64
#define MULTIPLY __wrap___muldc3
#define DIVIDE __wrap___divdc3
#include "libm/annex_g.h"
#endif
