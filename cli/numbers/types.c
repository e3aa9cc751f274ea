#include "numbers/types.h"

#include <math.h>

const struct type type_e4m3 = {"e4m3", 1, 8, 4, 8, "lb_e4m3", "unsigned char", false, true};
const struct type type_e5m2 = {"e5m2", 1, 8, 3, 15, "lb_e5m2", "unsigned char", false, false};
const struct type type_bf16 = {"bf16", 1, 16, 8, 127, "lb_bf16", "unsigned short", false, false};
const struct type type_f16 = {"f16", 1, 16, 11, 15, "lb_f16", "unsigned short", false, false};
const struct type type_f32 = {"f32", 1, 32, 24, 127, "float", "float", false, false};
const struct type type_f64 = {"f64", 1, 64, 53, 1023, "double", "double", false, false};
const struct type type_cf32 = {"cf32", 2, 32, 24, 127, "lb_cf32", "float2", false, false};
const struct type type_cf64 = {"cf64", 2, 64, 53, 1023, "lb_cf64", "double2", false, false};
const struct type type_i32 = {"i32", 1, 32, 31, 30, "int", "int", true, false};
const struct type type_i64 = {"i64", 1, 64, 63, 62, "lb_i64", "long", true, false};

double value_of_byte(const struct type *t, uint64_t bits)
{
    uint64_t size = bits & 0x7f, binade = size >> (t->digits - 1), above = binade - (binade > 0);
    uint64_t unit = (uint64_t)(1024 + emin_of(t) - t->digits) + above;
    double value = (double)(size - (above << (t->digits - 1))) * (double_pun){unit << 52}.value;
    if (size >= infinity_bits(t))
        value = size > infinity_bits(t) || t->lacks_infinity ? (double)NAN : (double)INFINITY;
    return bits >> 7 ? -value : value;
}

static uint64_t nearest_integer(const struct type *t, double value)
{
    value = isnan(value) ? 0 : nearbyint(value);
    if (fabs(value) >= (double)sign_bit(t))
        return sign_bit(t) - (value > 0);
    return (uint64_t)(int64_t)value & all_bits(t);
}

/* Counts units in the last place. The hidden bit and any carry run on into the exponent. */
static uint64_t nearest_narrow(const struct type *t, double value)
{
    double size = fmin(fabs(value), ldexp(1, t->emax + 1));
    int exponent = ilogb(fmax(size, ldexp(1, emin_of(t))));
    uint64_t units = (uint64_t)nearbyint(ldexp(size, t->digits - 1 - exponent));
    uint64_t binades = (uint64_t)(exponent - emin_of(t)) << (t->digits - 1);
    if (t->lacks_infinity && binades + units >= infinity_bits(t))
        return infinity_bits(t);
    return (binades + units) | (signbit(value) ? sign_bit(t) : 0);
}

uint64_t nearest(const struct type *t, double value)
{
    if (t->integer)
        return nearest_integer(t, value);
    if (isnan(value)) /* processors differ in the NaN that arithmetic makes */
        return infinity_bits(t) | UINT64_C(1) << (t->digits - 2);
    if (t->bits <= 16)
        return nearest_narrow(t, value);
    return t->bits == 32 ? (single_pun){.value = (float)value}.bits
                         : (double_pun){.value = value}.bits;
}
