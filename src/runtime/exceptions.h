/* Floating-point exceptions as C's Annexes F and G have them.

   Our code computes both sides of a selection, so the processor's flags are often false. A call
   that has to be true holds them, and then works out from its arguments and results which one to
   raise. Reading the control register takes as long as an exponential on some processors, so that
   is done only for arguments outside the function's quiet range, which src/registry.txt gives. */
#pragma once

#include <float.h>
#include <stdbool.h>

#include <lastbit/narrow.h>

#include "lanes/inline.h"
#include "runtime/fp_mode.h"
#include "runtime/quiet_ranges.h"

/* Even in a compact build, since every one-value call passes through these. */
#define ALWAYS_INLINE static inline __attribute__((always_inline, unused))

/* Whether low <= x <= high, or the same for |x|. Comparing floats could itself raise a flag. */
#define RANGE_TESTS(type, T, Bits)                                                            \
    ALWAYS_INLINE bool is_within_##type(T x, T low, T high)                                   \
    {                                                                                         \
        Bits first = lb_##type##_bits_(low);                                                  \
        return lb_##type##_bits_(x) - first <= lb_##type##_bits_(high) - first;               \
    }                                                                                         \
    ALWAYS_INLINE bool has_size_within_##type(T x, T low, T high)                             \
    {                                                                                         \
        Bits first = lb_##type##_bits_(low) << 1;                                             \
        return (lb_##type##_bits_(x) << 1) - first <= (lb_##type##_bits_(high) << 1) - first; \
    }

RANGE_TESTS(f32, float, unsigned)
RANGE_TESTS(f64, double, lb_u64_)

/* What is true of some part of an operand. */
enum { NOT_ZERO = 1, POSITIVE = 2, INFINITE = 4, NOT_A_NUMBER = 8, SIGNALLING = 16 };

INLINE unsigned class_of_bits(lb_u64_ w, int bits, int digits)
{
    const lb_u64_ sign = (lb_u64_)1 << (bits - 1), size = w & (sign - 1);
    const lb_u64_ quiet = (lb_u64_)1 << (digits - 2), infinity = sign - 2 * quiet;
    if (size > infinity)
        return NOT_ZERO | NOT_A_NUMBER | (w & quiet ? 0 : SIGNALLING);
    return (size ? NOT_ZERO : 0) | (size && size == w ? POSITIVE : 0) |
           (size == infinity ? INFINITE : 0U);
}

INLINE unsigned class_of_bf16(lb_bf16 x) { return class_of_bits(x.bits, 16, 8); }
INLINE unsigned class_of_f16(lb_f16 x) { return class_of_bits(x.bits, 16, 11); }
INLINE unsigned class_of_f32(float x) { return class_of_bits(lb_f32_bits_(x), 32, 24); }
INLINE unsigned class_of_f64(double x) { return class_of_bits(lb_f64_bits_(x), 64, 53); }
INLINE unsigned class_of_cf32(lb_cf32 z) { return class_of_f32(z.re) | class_of_f32(z.im); }
INLINE unsigned class_of_cf64(lb_cf64 z) { return class_of_f64(z.re) | class_of_f64(z.im); }
INLINE unsigned class_of_i32(int n) { return n ? NOT_ZERO : 0; }
INLINE unsigned class_of_i64(lb_i64 n) { return n ? NOT_ZERO : 0; }

/* Where an infinite result from finite arguments is a pole. Anywhere else it is an overflow. */
enum poles { NO_POLES, ONLY_POLES, ZERO_FIRST, ZERO_SECOND, NOT_POSITIVE };

enum outcome { ORDINARY, SIGNALLED, OUT_OF_DOMAIN, POLE, OVERFLOWED, VANISHED };

INLINE enum outcome outcome_of(enum poles poles, unsigned first, unsigned second, unsigned result)
{
    const unsigned given = first | second;
    if (given & NOT_A_NUMBER)
        return given & SIGNALLING ? SIGNALLED : ORDINARY;
    if (result & NOT_A_NUMBER)
        return OUT_OF_DOMAIN;
    if (given & INFINITE)
        return ORDINARY;
    if (!(result & INFINITE))
        return !(result & NOT_ZERO) && first & NOT_ZERO ? VANISHED : ORDINARY;
    const bool is_pole = poles == ONLY_POLES || (poles == ZERO_FIRST && !(first & NOT_ZERO)) ||
                         (poles == ZERO_SECOND && !(second & NOT_ZERO)) ||
                         (poles == NOT_POSITIVE && !(first & POSITIVE));
    return is_pole ? POLE : OVERFLOWED;
}

/* Ends a call that hold_exceptions began. Its own exception is raised by arithmetic, so it traps if
   traps are on. */
INLINE enum outcome conclude(fp_mode saved, enum outcome outcome)
{
    release_exceptions(saved);
    if (outcome != ORDINARY && outcome != VANISHED) {
        volatile double x = outcome == OVERFLOWED ? DBL_MAX : outcome == POLE;
        volatile double y = outcome == OVERFLOWED ? 0.5 : 0;
        x = x / y;
    }
    return outcome;
}
