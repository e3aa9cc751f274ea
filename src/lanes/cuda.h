/* CUDA. A lane is a struct whose arithmetic is inline PTX with explicit rounding, because
   -ftz=true and --use_fast_math change even the __fmul_rn family. */
#pragma once

#include "lanes/precision.h"

#define INLINE __attribute__((unused)) static __device__ __forceinline__
#define RARE __attribute__((unused)) static __device__ __noinline__
#define TABLE __attribute__((unused, aligned(16))) static __device__ const scalar
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define UNLIKELY(condition) __builtin_expect((condition), 0)

typedef struct {
    scalar lb_value;
} real;
typedef unsigned_scalar word;

#define PTX_TYPE PICK(".f32 ", ".f64 ")
#define PTX_IN(a) PICK("f", "d")((a).lb_value)
#define PTX(operation, operands, ...)                                                   \
    real result;                                                                        \
    asm(operation PTX_TYPE operands : PICK("=f", "=d")(result.lb_value) : __VA_ARGS__); \
    return result
#define PTX_COMPARE(relation, a, b)                                                  \
    int holds;                                                                       \
    asm("{.reg .pred p; setp." relation PTX_TYPE "p, %1, %2; selp.s32 %0, 1, 0, p;}" \
        : "=r"(holds)                                                                \
        : PTX_IN(a), PTX_IN(b));                                                     \
    return holds != 0

INLINE real operator+(real a, real b) { PTX("add.rn", "%0, %1, %2;", PTX_IN(a), PTX_IN(b)); }
INLINE real operator-(real a, real b) { PTX("sub.rn", "%0, %1, %2;", PTX_IN(a), PTX_IN(b)); }
INLINE real operator*(real a, real b) { PTX("mul.rn", "%0, %1, %2;", PTX_IN(a), PTX_IN(b)); }
INLINE real operator/(real a, real b) { PTX("div.rn", "%0, %1, %2;", PTX_IN(a), PTX_IN(b)); }
INLINE real operator-(real a) { PTX("neg", "%0, %1;", PTX_IN(a)); }
INLINE real lane_abs(real a) { PTX("abs", "%0, %1;", PTX_IN(a)); }
INLINE real lane_sqrt(real a) { PTX("sqrt.rn", "%0, %1;", PTX_IN(a)); }

INLINE real lane_fma(real a, real b, real c)
{
    PTX("fma.rn", "%0, %1, %2, %3;", PTX_IN(a), PTX_IN(b), PTX_IN(c));
}

INLINE bool operator<(real a, real b) { PTX_COMPARE("lt", a, b); }
INLINE bool operator<=(real a, real b) { PTX_COMPARE("le", a, b); }
INLINE bool operator==(real a, real b) { PTX_COMPARE("eq", a, b); }
INLINE int unordered(real a, real b) { PTX_COMPARE("nan", a, b); }

INLINE real splat(scalar c) { return real{c}; }
INLINE scalar only_lane(real a) { return a.lb_value; }
INLINE word bits(real a) { return (word)PICK(__float_as_int, __double_as_longlong)(a.lb_value); }

INLINE real from_bits(word w)
{
    return splat(PICK(__int_as_float, __longlong_as_double)((signed_scalar)w));
}

#if !F32
INLINE real lane_from_f32(float x)
{
    real result;
    asm("cvt.f64.f32 %0, %1;" : "=d"(result.lb_value) : "f"(x));
    return result;
}

INLINE float lane_to_f32(real a)
{
    float result;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(result) : PTX_IN(a));
    return result;
}
#endif

#include "lanes/single.h"

/* Threads want different rows, so each load takes the cache several turns. nvcc does not always see
   that a row is aligned, so these load 16 bytes at a time themselves. */
#define LOADS_ROWS
#define IN_LOAD PICK(4, 2)

typedef struct __attribute__((aligned(16))) {
    scalar at[IN_LOAD];
} row_part;

INLINE void lookup_row(const scalar *table, int width, word w, int count, real row[])
{
    const row_part *parts = (const row_part *)(table + (w & 15) * (word)width);
    UNROLL
    for (int k = 0; k < count; k++) {
        const row_part part = width % IN_LOAD ? row_part() : parts[k / IN_LOAD];
        row[k] = width % IN_LOAD ? lookup(table + k, width, w) : splat(part.at[k % IN_LOAD]);
    }
}

#if !F32
INLINE void lookup_chains(const scalar *table, word w, real z, real sums[4], real pair[2])
{
    lookup_row(table + 256, 2, w, 2, pair);
    lookup_row(table + 12, 16, w, 4, sums);
    UNROLL
    for (int i = 8; i >= 0; i -= 4) {
        real c[4];
        lookup_row(table + i, 16, w, 4, c);
        UNROLL
        for (int k = 0; k < 4; k++)
            sums[k] = lane_fma(sums[k], z, c[k]);
    }
}
#endif
