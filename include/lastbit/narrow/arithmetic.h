/* Correctly rounded add, sub, mul, div, fma and sqrt of bf16 and f16, for host code. Arrays and
   kernels, which we compile ourselves, work in f32.

   These work in f64, where nothing that they meet is subnormal, so flush-to-zero cannot matter.
   Rounding twice does no harm to + - * / and sqrt when the first rounding keeps 2p + 2 digits
   (Figueroa, 1995). */
#ifndef LASTBIT_NARROW_ARITHMETIC_H
#define LASTBIT_NARROW_ARITHMETIC_H

#include <lastbit/narrow/convert.h>

#if !LB_DEVICE_PASS_

/* Hides values from the optimiser, so that it cannot reassociate, share a reciprocal, or assume
   that there is no NaN, infinity or -0. It costs no instruction. */
#if defined(__SSE2_MATH__)
#define LB_HIDDEN_ "+x"
#elif defined(__aarch64__)
#define LB_HIDDEN_ "+w"
#else
#define LB_HIDDEN_ "+m"
#endif

#define LB_AS_WRITTEN_(name, operation)             \
    LB_HELPER_ double name(double a, double b)      \
    {                                               \
        __asm__("" : LB_HIDDEN_(a), LB_HIDDEN_(b)); \
        a = operation;                              \
        __asm__("" : LB_HIDDEN_(a));                \
        return a;                                   \
    }

LB_AS_WRITTEN_(lb_add_, a + b)
LB_AS_WRITTEN_(lb_sub_, a - b)
LB_AS_WRITTEN_(lb_mul_, a *b)
LB_AS_WRITTEN_(lb_div_, a / b)

/* The product is exact. Rounding the sum twice would do harm, so the first rounding is to odd: an
   inexact even sum takes one step towards its error, which Knuth's two-sum gives. */
LB_HELPER_ double lb_fma_(double a, double b, double c)
{
    double product = lb_mul_(a, b), sum = lb_add_(product, c);
    if ((lb_f64_bits_(sum) >> 52 & 0x7ff) == 0x7ff) /* An infinity has no error, and would trap. */
        return sum;
    double from_c = lb_sub_(sum, product);
    double rest = lb_add_(lb_sub_(product, lb_sub_(sum, from_c)), lb_sub_(c, from_c));
    lb_u64_ w = lb_f64_bits_(sum), error = lb_f64_bits_(rest);
    return error << 1 ? lb_f64_of_bits_((w - ((w ^ error) >> 63)) | 1) : sum;
}

/* The instruction itself, since sqrt() would need libm for the sake of errno. */
LB_HELPER_ double lb_sqrt_(double x)
{
#if defined(__SSE2_MATH__) && defined(__AVX__)
    __asm__("vsqrtsd %0, %0, %0" : "+x"(x));
#elif defined(__SSE2_MATH__)
    __asm__("sqrtsd %0, %0" : "+x"(x));
#elif defined(__aarch64__)
    __asm__("fsqrt %d0, %d0" : "+w"(x));
#else
    x = __builtin_sqrt(x);
#endif
    return x;
}

#define LB_OPERATION_(T, name)                                                          \
    LB_INLINE lb_##T lb_##name##_##T(lb_##T a, lb_##T b)                                \
    {                                                                                   \
        return lb_##T##_from_f64(lb_##name##_(lb_f64_from_##T(a), lb_f64_from_##T(b))); \
    }

#define LB_ARITHMETIC_(T, digits)                                                 \
    LB_OPERATION_(T, add)                                                         \
    LB_OPERATION_(T, sub)                                                         \
    LB_OPERATION_(T, mul)                                                         \
    LB_OPERATION_(T, div)                                                         \
    LB_INLINE lb_##T lb_fma_##T(lb_##T a, lb_##T b, lb_##T c)                     \
    {                                                                             \
        return lb_##T##_from_f64(                                                 \
            lb_fma_(lb_f64_from_##T(a), lb_f64_from_##T(b), lb_f64_from_##T(c))); \
    }                                                                             \
    LB_INLINE lb_##T lb_sqrt_##T(lb_##T x)                                        \
    {                                                                             \
        return lb_##T##_from_f64(lb_sqrt_(lb_f64_from_##T(x)));                   \
    }

LB_FORMATS_(LB_ARITHMETIC_)
#endif

#endif
