/* The 8-bit floats of the Open Compute Project's OFP8: limits, conversions and classes. e5m2
   follows IEEE 754's rules. e4m3 has no infinities and one NaN of each sign, which lets it reach
   448.

   Each conversion rounds once, to nearest even, and a NaN becomes the positive quiet one. What
   rounds to more than the largest number, an infinity included, becomes an infinity in e5m2 and NaN
   in e4m3. The _saturated forms give the largest number of that sign instead. To an integer, they
   truncate and saturate, and NaN gives 0.

   All of it is inline and works on bits, so no compiler flag or floating-point mode can reach it.
   Each limit means what its namesake in std::numeric_limits does. */
#ifndef LASTBIT_FP8_H
#define LASTBIT_FP8_H

#include <lastbit/narrow/convert.h>

#define LB_E4M3_DIGITS 4
#define LB_E4M3_DIGITS10 0
#define LB_E4M3_MAX_DIGITS10 3
#define LB_E4M3_MIN_EXPONENT (-5)
#define LB_E4M3_MAX_EXPONENT 9
#define LB_E4M3_MIN_EXPONENT10 (-1)
#define LB_E4M3_MAX_EXPONENT10 2
#define LB_E4M3_DENORM_MIN LB_BYTE_(lb_e4m3, 0x01)  /* 2^-9 */
#define LB_E4M3_MIN LB_BYTE_(lb_e4m3, 0x08)         /* 2^-6 */
#define LB_E4M3_EPSILON LB_BYTE_(lb_e4m3, 0x20)     /* 2^-3 */
#define LB_E4M3_ROUND_ERROR LB_BYTE_(lb_e4m3, 0x30) /* 0.5 */
#define LB_E4M3_MAX LB_BYTE_(lb_e4m3, 0x7e)         /* 448 */
#define LB_E4M3_LOWEST LB_BYTE_(lb_e4m3, 0xfe)
#define LB_E4M3_QUIET_NAN LB_BYTE_(lb_e4m3, 0x7f)

#define LB_E5M2_DIGITS 3
#define LB_E5M2_DIGITS10 0
#define LB_E5M2_MAX_DIGITS10 2
#define LB_E5M2_MIN_EXPONENT (-13)
#define LB_E5M2_MAX_EXPONENT 16
#define LB_E5M2_MIN_EXPONENT10 (-4)
#define LB_E5M2_MAX_EXPONENT10 4
#define LB_E5M2_DENORM_MIN LB_BYTE_(lb_e5m2, 0x01)  /* 2^-16 */
#define LB_E5M2_MIN LB_BYTE_(lb_e5m2, 0x04)         /* 2^-14 */
#define LB_E5M2_EPSILON LB_BYTE_(lb_e5m2, 0x34)     /* 2^-2 */
#define LB_E5M2_ROUND_ERROR LB_BYTE_(lb_e5m2, 0x38) /* 0.5 */
#define LB_E5M2_MAX LB_BYTE_(lb_e5m2, 0x7b)         /* 57344 */
#define LB_E5M2_LOWEST LB_BYTE_(lb_e5m2, 0xfb)
#define LB_E5M2_INFINITY LB_BYTE_(lb_e5m2, 0x7c)
#define LB_E5M2_QUIET_NAN LB_BYTE_(lb_e5m2, 0x7e)
#define LB_E5M2_SIGNALING_NAN LB_BYTE_(lb_e5m2, 0x7d)

#ifdef __cplusplus
#define LB_BYTE_(type, bits) (type{LB_CAST_(unsigned char, bits)})
#else
#define LB_BYTE_(type, bits) ((type){LB_CAST_(unsigned char, bits)})
#endif

#define LB_FP8_FORMATS_(X) X(e4m3, LB_E4M3_DIGITS) X(e5m2, LB_E5M2_DIGITS)

/* The patterns of the largest number and of the quiet NaN. Overflow gives the one after the
 * largest. */
#define LB_FP8_MAX_(digits) ((digits) == LB_E4M3_DIGITS ? 0x7e : 0x7b)
#define LB_FP8_NAN_(digits) ((digits) == LB_E4M3_DIGITS ? 0x7f : 0x7e)

/* From a wide number, as in <lastbit/narrow/convert.h>. */
LB_HELPER_ int lb_fp8_narrowed_(unsigned w, int wide, int digits, int saturated)
{
    int size = LB_CAST_(int, w & 0x7fffffff), most = LB_FP8_MAX_(digits) + !saturated;
    int y = lb_rounded_size_(size, wide, 8, digits);
    y = y > most ? most : y;
    y |= LB_CAST_(int, w >> 24 & 0x80) & -(y != LB_FP8_NAN_(digits));
    return size > LB_INFINITY_(32, wide) ? LB_FP8_NAN_(digits) : y;
}

LB_HELPER_ int lb_fp8_is_nan_(int size, int digits)
{
    return size > LB_FP8_MAX_(digits) + (digits == LB_E5M2_DIGITS);
}

LB_HELPER_ unsigned lb_fp8_widened_(unsigned byte, int wide, int digits)
{
    int size = LB_CAST_(int, byte & 0x7f), y = lb_widened_size_(size, wide, 8, digits);
    y = size > LB_FP8_MAX_(digits) ? LB_INFINITY_(32, wide) : y;
    return lb_fp8_is_nan_(size, digits) ? LB_CAST_(unsigned, LB_NAN_(32, wide))
                                        : LB_CAST_(unsigned, y) | (byte & 0x80) << 24;
}

/* Both conversions into T, given x as a wide number. */
#define LB_INTO_FP8_(T, digits, from, type, w, wide)                   \
    LB_INLINE lb_##T lb_##T##_from_##from(type x)                      \
    {                                                                  \
        return LB_BYTE_(lb_##T, lb_fp8_narrowed_(w, wide, digits, 0)); \
    }                                                                  \
    LB_INLINE lb_##T lb_##T##_from_##from##_saturated(type x)          \
    {                                                                  \
        return LB_BYTE_(lb_##T, lb_fp8_narrowed_(w, wide, digits, 1)); \
    }
#define LB_THROUGH_F32_(T, digits, from, type, value) \
    LB_INTO_FP8_(T, digits, from, type, lb_f32_bits_(value), 24)

#define LB_FP8_CONVERSIONS_(T, digits)                                                            \
    LB_INLINE lb_##T lb_##T##_from_bits(unsigned char bits) { return LB_BYTE_(lb_##T, bits); }    \
    LB_INLINE unsigned char lb_bits_from_##T(lb_##T x) { return x.bits; }                         \
    LB_INLINE float lb_f32_from_##T(lb_##T x)                                                     \
    {                                                                                             \
        return lb_f32_of_bits_(lb_fp8_widened_(x.bits, 24, digits));                              \
    }                                                                                             \
    LB_INLINE lb_bf16 lb_bf16_from_##T(lb_##T x) { return lb_bf16_from_f32(lb_f32_from_##T(x)); } \
    LB_INLINE lb_f16 lb_f16_from_##T(lb_##T x) { return lb_f16_from_f32(lb_f32_from_##T(x)); }    \
    LB_INLINE int lb_i32_from_##T(lb_##T x) { return lb_i32_truncated_(lb_f32_from_##T(x)); }     \
    LB_INLINE lb_i64 lb_i64_from_##T(lb_##T x) { return lb_i64_truncated_(lb_f32_from_##T(x)); }  \
    LB_THROUGH_F32_(T, digits, f32, float, x)                                                     \
    LB_THROUGH_F32_(T, digits, bf16, lb_bf16, lb_f32_from_bf16(x))                                \
    LB_THROUGH_F32_(T, digits, f16, lb_f16, lb_f32_from_f16(x))                                   \
    LB_THROUGH_F32_(T, digits, i32, int, lb_odd_from_i32_(x))                                     \
    LB_THROUGH_F32_(T, digits, i64, lb_i64, lb_odd_from_i64_(x))

LB_FP8_FORMATS_(LB_FP8_CONVERSIONS_)
LB_THROUGH_F32_(e4m3, LB_E4M3_DIGITS, e5m2, lb_e5m2, lb_f32_from_e5m2(x))
LB_THROUGH_F32_(e5m2, LB_E5M2_DIGITS, e4m3, lb_e4m3, lb_f32_from_e4m3(x))

#if LB_HAS_F64
#define LB_FP8_F64_CONVERSIONS_(T, digits)                                                    \
    LB_INTO_FP8_(T, digits, f64, double, lb_upper_half_(x), 21)                               \
    LB_INLINE double lb_f64_from_##T(lb_##T x)                                                \
    {                                                                                         \
        return lb_f64_of_bits_(LB_CAST_(lb_u64_, lb_fp8_widened_(x.bits, 21, digits)) << 32); \
    }

LB_FP8_FORMATS_(LB_FP8_F64_CONVERSIONS_)
#endif

#define LB_FP8_CLASSES_(T, digits)                                                             \
    LB_INLINE int lb_signbit_##T(lb_##T x) { return x.bits >> 7; }                             \
    LB_INLINE int lb_iszero_##T(lb_##T x) { return (x.bits & 0x7f) == 0; }                     \
    LB_INLINE int lb_isnan_##T(lb_##T x) { return lb_fp8_is_nan_(x.bits & 0x7f, digits); }     \
    LB_INLINE int lb_isfinite_##T(lb_##T x) { return (x.bits & 0x7f) <= LB_FP8_MAX_(digits); } \
    LB_INLINE int lb_isinf_##T(lb_##T x) { return 1 - lb_isfinite_##T(x) - lb_isnan_##T(x); }  \
    LB_INLINE int lb_issubnormal_##T(lb_##T x)                                                 \
    {                                                                                          \
        return ((x.bits & 0x7f) < LB_UNIT_(digits)) - lb_iszero_##T(x);                        \
    }                                                                                          \
    LB_INLINE int lb_isnormal_##T(lb_##T x)                                                    \
    {                                                                                          \
        return lb_isfinite_##T(x) - ((x.bits & 0x7f) < LB_UNIT_(digits));                      \
    }

LB_FP8_FORMATS_(LB_FP8_CLASSES_)

#endif
