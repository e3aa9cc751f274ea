/* Conversions of bf16 and f16, each with one rounding, to nearest even. Subnormals are kept, and a
   NaN becomes the positive quiet one. To an integer they truncate and saturate, and NaN gives 0.

   They work on bits, and use the processor only for conversions that are exact, so no compiler flag
   or floating-point mode can reach them. */
#ifndef LASTBIT_NARROW_CONVERT_H
#define LASTBIT_NARROW_CONVERT_H

#include <lastbit/narrow/format.h>

#define LB_PUN_(name, from, to)   \
    LB_HELPER_ to name(from lb_x) \
    {                             \
        union {                   \
            from lb_in;           \
            to lb_out;            \
        } lb_both = {lb_x};       \
        return lb_both.lb_out;    \
    }

LB_PUN_(lb_f32_bits_, float, unsigned)
LB_PUN_(lb_f32_of_bits_, unsigned, float)

/* A wide number is an f32, which has 24 digits, or the upper half of an f64, which has 21. This is
   how much more its exponent's bias is than a narrow format's. */
LB_HELPER_ int lb_rebias_(int wide, int width, int digits)
{
    return (1 << (31 - wide)) - (1 << (width - 1 - digits));
}

/* Adding just under half a unit, and one more if the unit is odd, rounds to even; the carry runs on
   into the exponent, which has no upper end here. A subnormal result keeps the hidden bit, and is
   shifted further. */
LB_HELPER_ int lb_rounded_size_(int size, int wide, int width, int digits)
{
    int rebias = lb_rebias_(wide, width, digits);
    int spare = (size >> (wide - 1)) - 1, taken = rebias && spare < rebias ? spare : rebias;
    int far = wide - digits + rebias - taken, shift = far < 31 ? far : 31;
    unsigned m = LB_CAST_(unsigned, size - taken * LB_UNIT_(wide));
    return LB_CAST_(int, (m + (0x7fffffffU >> (32 - shift)) + (m >> shift & 1)) >> shift);
}

LB_HELPER_ unsigned lb_narrowed_(unsigned w, int wide, int digits)
{
    int size = LB_CAST_(int, w & 0x7fffffff), y = lb_rounded_size_(size, wide, 16, digits);
    y = lb_rebias_(wide, 16, digits) && y > LB_INFINITY_(16, digits) ? LB_INFINITY_(16, digits) : y;
    y |= LB_CAST_(int, w >> 16 & 0x8000);
    return LB_CAST_(unsigned, size > LB_INFINITY_(32, wide) ? LB_NAN_(16, digits) : y);
}

/* For a finite number. A subnormal that is normal in the wide format is normalised by converting it
   as an integer. */
LB_HELPER_ int lb_widened_size_(int size, int wide, int width, int digits)
{
    int rebias = lb_rebias_(wide, width, digits), y = size << (wide - digits);
    if (!rebias)
        return y;
    int whole = LB_CAST_(int, lb_f32_bits_(LB_CAST_(float, size))) >> (24 - wide);
    y = size < LB_UNIT_(digits) ? whole - (125 + digits) * LB_UNIT_(wide) : y;
    return size == 0 ? 0 : y + rebias * LB_UNIT_(wide);
}

LB_HELPER_ unsigned lb_widened_(unsigned h, int wide, int digits)
{
    int size = LB_CAST_(int, h & 0x7fff), y = lb_widened_size_(size, wide, 16, digits);
    y = lb_rebias_(wide, 16, digits) && size == LB_INFINITY_(16, digits) ? LB_INFINITY_(32, wide)
                                                                         : y;
    return size > LB_INFINITY_(16, digits) ? LB_CAST_(unsigned, LB_NAN_(32, wide))
                                           : LB_CAST_(unsigned, y) | (h & 0x8000) << 16;
}

/* An integer as an f32, exactly or rounded to odd at 14 digits or more. That leaves it on the same
   side of every narrow number and midpoint, and works on two's complement as it stands. */
#define LB_ODD_(x, low) (((x) | (((x) & (low)) + (low))) & ~(low))

LB_HELPER_ float lb_odd_from_i32_(int x)
{
    int low = (x ^ x >> 31) >> 24 ? 0xff : 0;
    return LB_CAST_(float, LB_ODD_(x, low));
}

LB_HELPER_ float lb_odd_from_i64_(lb_i64 x)
{
    lb_i64 size = x ^ x >> 63, low = -(size >> 24) >> 63 & 0x7ff;
    low |= -(size >> 35) >> 63 & 0x3fffff;
    low |= -(size >> 46) >> 63 & 0x1ffffffff;
    low |= -(size >> 57) >> 63 & 0xfffffffffff;
    return LB_CAST_(float, LB_ODD_(x, low));
}

/* Halving keeps the last bit, so that nothing is lost. The exponent then doubles it again. */
LB_HELPER_ float lb_odd_from_u64_(lb_u64_ x)
{
    unsigned halved = LB_CAST_(unsigned, x >> 63);
    float y = lb_odd_from_i64_(LB_CAST_(lb_i64, x >> halved | (x & halved)));
    return lb_f32_of_bits_(lb_f32_bits_(y) + (halved << 23));
}

/* nvcc would mark a cast .ftz under that flag. */
#ifdef __CUDA_ARCH__
#define LB_CUT_(y, x, ptx, kind) asm("cvt.rzi." ptx ".f32 %0, %1;" : kind(y) : "f"(x))
#else
#define LB_CUT_(y, x, ptx, kind) y = LB_CAST_(__typeof__(y), x)
#endif

/* For a number or the quiet NaN, into a type whose largest value is 2^power - 1. */
#define LB_TRUNCATED_(name, type, power, largest, ptx, kind)                                   \
    LB_HELPER_ type name(float x)                                                              \
    {                                                                                          \
        int w = LB_CAST_(int, lb_f32_bits_(x)), size = w & 0x7fffffff;                         \
        int fits = (size - ((127 + (power)) << 23)) >> 31, number = (size - 0x7fc00000) >> 31; \
        type y;                                                                                \
        LB_CUT_(y, lb_f32_of_bits_(LB_CAST_(unsigned, (w) & (fits))), ptx, kind);              \
        return y | (((largest) ^ w >> 31) & (number ^ fits));                                  \
    }

LB_TRUNCATED_(lb_i32_truncated_, int, 31, 0x7fffffff, "s32", "=r")
LB_TRUNCATED_(lb_i64_truncated_, lb_i64, 63, 0x7fffffffffffffff, "s64", "=l")

/* NVIDIA's instructions give the same bits but for NaN, and without .ftz they ignore that flag. */
LB_HELPER_ unsigned lb_from_f32_(float x, int digits)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    unsigned short h;
    if (digits == LB_BF16_DIGITS)
        asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(h) : "f"(x));
    else
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x));
    return (h & 0x7fff) > LB_INFINITY_(16, digits) ? LB_NAN_(16, digits) : h;
#else
    return lb_narrowed_(lb_f32_bits_(x), 24, digits);
#endif
}

LB_HELPER_ float lb_to_f32_(unsigned short h, int digits)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if (digits == LB_F16_DIGITS) {
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h));
        return (h & 0x7fff) > LB_INFINITY_(16, digits) ? lb_f32_of_bits_(LB_NAN_(32, 24)) : x;
    }
#endif
    return lb_f32_of_bits_(lb_widened_(h, 24, digits));
}

#define LB_CONVERSIONS_(T, digits)                                                                 \
    LB_INLINE lb_##T lb_##T##_from_bits(unsigned short bits) { return LB_PATTERN_(lb_##T, bits); } \
    LB_INLINE unsigned short lb_bits_from_##T(lb_##T x) { return x.bits; }                         \
    LB_INLINE lb_##T lb_##T##_from_f32(float x)                                                    \
    {                                                                                              \
        return LB_PATTERN_(lb_##T, lb_from_f32_(x, digits));                                       \
    }                                                                                              \
    LB_INLINE lb_##T lb_##T##_from_i32(int x) { return lb_##T##_from_f32(lb_odd_from_i32_(x)); }   \
    LB_INLINE lb_##T lb_##T##_from_i64(lb_i64 x)                                                   \
    {                                                                                              \
        return lb_##T##_from_f32(lb_odd_from_i64_(x));                                             \
    }                                                                                              \
    LB_INLINE float lb_f32_from_##T(lb_##T x) { return lb_to_f32_(x.bits, digits); }               \
    LB_INLINE int lb_i32_from_##T(lb_##T x) { return lb_i32_truncated_(lb_f32_from_##T(x)); }      \
    LB_INLINE lb_i64 lb_i64_from_##T(lb_##T x) { return lb_i64_truncated_(lb_f32_from_##T(x)); }

LB_FORMATS_(LB_CONVERSIONS_)

LB_INLINE lb_bf16 lb_bf16_from_f16(lb_f16 x) { return lb_bf16_from_f32(lb_f32_from_f16(x)); }
LB_INLINE lb_f16 lb_f16_from_bf16(lb_bf16 x) { return lb_f16_from_f32(lb_f32_from_bf16(x)); }

#if LB_HAS_F64
LB_PUN_(lb_f64_bits_, double, lb_u64_)
LB_PUN_(lb_f64_of_bits_, lb_u64_, double)

/* The upper half, rounded to odd. */
LB_HELPER_ unsigned lb_upper_half_(double x)
{
    lb_u64_ w = lb_f64_bits_(x);
    return LB_CAST_(unsigned, w >> 32) | (LB_CAST_(unsigned, w) != 0);
}

#define LB_F64_CONVERSIONS_(T, digits)                                                    \
    LB_INLINE lb_##T lb_##T##_from_f64(double x)                                          \
    {                                                                                     \
        return LB_PATTERN_(lb_##T, lb_narrowed_(lb_upper_half_(x), 21, digits));          \
    }                                                                                     \
    LB_INLINE double lb_f64_from_##T(lb_##T x)                                            \
    {                                                                                     \
        return lb_f64_of_bits_(LB_CAST_(lb_u64_, lb_widened_(x.bits, 21, digits)) << 32); \
    }

LB_FORMATS_(LB_F64_CONVERSIONS_)
#endif

#endif
