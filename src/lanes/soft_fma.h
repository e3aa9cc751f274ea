/* fma for processors that lack the instruction: baseline x86-64, and WebAssembly. The C library's
   is slow there, and on Windows it is not correctly rounded. */
#pragma once

#include <lastbit/narrow.h>

#include "lanes/inline.h"

/* a + b, rounded to odd, where the two are finite. Knuth's two-sum gives the error. */
INLINE double odd_sum(double a, double b)
{
    double sum = a + b, from_b = sum - a, error = (a - (sum - from_b)) + (b - from_b);
    lb_u64_ w = lb_f64_bits_(sum);
    return error == 0 ? sum : lb_f64_of_bits_((w - ((w ^ lb_f64_bits_(error)) >> 63)) | 1);
}

INLINE int exponent_field(double x) { return (int)(lb_f64_bits_(x) >> 52 & 0x7ff); }

/* A rounding to odd does no harm to the one that follows. */
OUT_OF_LINE __attribute__((unused)) float odd_sum_f32(double a, double b)
{
    return (float)(exponent_field(a + b) == 0x7ff ? a + b : odd_sum(a, b));
}

/* The product is exact in f64. The sum's rounding can mislead the next only by landing halfway
   between two floats, which its last 29 bits show unless those floats are subnormal. */
INLINE float soft_fma_f32(float a, float b, float c)
{
    const double product = (double)a * (double)b, sum = product + (double)c;
    const lb_u64_ w = lb_f64_bits_(sum), least_normal = lb_f64_bits_(0x1p-126);
    if (__builtin_expect((unsigned)w << 3 == 1U << 31 || (w << 1) - 1 < least_normal << 1, 0))
        return odd_sum_f32(product, (double)c);
    return (float)sum;
}

__extension__ typedef unsigned __int128 wide_word;

/* The number is digits 2^exponent. */
typedef struct {
    wide_word digits;
    int exponent;
} wide_float;

INLINE int leading_zeros(wide_word w)
{
    return w >> 64 ? __builtin_clzll((lb_u64_)(w >> 64)) : 64 + __builtin_clzll((lb_u64_)w);
}

INLINE wide_float size_of_double(double x)
{
    lb_u64_ unit = (lb_u64_)1 << 52, fraction = lb_f64_bits_(x) & (unit - 1);
    int field = exponent_field(x);
    return (wide_float){field ? fraction | unit : fraction, (field ? field : 1) - 1075};
}

/* With its first digit at bit 125, so that a sum has room to carry. */
INLINE wide_float left_aligned(wide_float x)
{
    int shift = leading_zeros(x.digits) - 2;
    return (wide_float){x.digits << shift, x.exponent - shift};
}

/* Whatever is lost sets the last bit. */
INLINE wide_word sticky_shift(wide_word w, int shift)
{
    return shift > 126 ? w != 0 : w >> shift | (w << (127 - shift) << 1 != 0);
}

/* For finite arguments, none of which is zero. Digits are lost in lining the two terms up only if
   they are more than 20 places apart, and then the sum cancels by one place at most. */
OUT_OF_LINE __attribute__((cold, unused)) double fma_in_integers(double a, double b, double c)
{
    wide_float x = size_of_double(a), y = size_of_double(b);
    x = left_aligned((wide_float){x.digits * y.digits, x.exponent + y.exponent});
    y = left_aligned(size_of_double(c));
    const int exponent = x.exponent > y.exponent ? x.exponent : y.exponent;
    const wide_word p = sticky_shift(x.digits, exponent - x.exponent),
                    q = sticky_shift(y.digits, exponent - y.exponent);
    const lb_u64_ p_sign = (lb_f64_bits_(a) ^ lb_f64_bits_(b)) >> 63,
                  q_sign = lb_f64_bits_(c) >> 63;
    const wide_word sum = p_sign == q_sign ? p + q : p > q ? p - q : q - p;
    if (!sum)
        return 0;

    int last = exponent + 128 - leading_zeros(sum) - 53; /* the exponent of the last place */
    last = last < -1074 ? -1074 : last;
    const int shift = last - 2 - exponent;
    const lb_u64_ guarded = (lb_u64_)(shift < 0 ? sum << -shift : sticky_shift(sum, shift));
    const lb_u64_ size = ((lb_u64_)(last + 1074) << 52) + ((guarded + 1 + (guarded >> 2 & 1)) >> 2);
    const lb_u64_ sign = (p > q ? p_sign : q_sign) << 63;
    if (size >> 52 < 0x7ff)
        return lb_f64_of_bits_(sign | size);
    volatile double huge = 0x1p1023; /* so that the overflow is raised */
    return lb_f64_of_bits_(sign | lb_f64_bits_(huge)) * huge;
}

/* Veltkamp's upper 26 digits. */
INLINE double upper_half(double x)
{
    double scaled = x * 0x1.0000002p27;
    return scaled - (scaled - x);
}

/* Boldo and Melquiond's method, with Dekker's product, where nothing can overflow or underflow. */
OUT_OF_LINE __attribute__((unused)) double soft_fma_f64(double a, double b, double c)
{
    const int i = exponent_field(a), j = exponent_field(b), k = exponent_field(c);
    if ((unsigned)(i - 573) > 900 || (unsigned)(j - 573) > 900 || k > 1923) {
        if (i == 0x7ff || j == 0x7ff || a == 0 || b == 0)
            return a * b + c;
        return k == 0x7ff ? c + c : c == 0 ? a * b : fma_in_integers(a, b, c);
    }
    const double a_hi = upper_half(a), a_lo = a - a_hi, b_hi = upper_half(b), b_lo = b - b_hi;
    const double product = a * b;
    const double lost = ((a_hi * b_hi - product) + a_hi * b_lo + a_lo * b_hi) + a_lo * b_lo;
    const double sum = product + c, from_c = sum - product;
    return sum + odd_sum((product - (sum - from_c)) + (c - from_c), lost);
}
