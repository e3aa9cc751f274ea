/* OpenCL C. f32 division and sqrt need -cl-fp32-correctly-rounded-divide-sqrt. The header's
   assembly turns contraction off inside each function. */
#pragma once

#include "lanes/precision.h"

#define INLINE static inline __attribute__((always_inline, unused))
#define RARE static __attribute__((noinline, unused))
#define TABLE static __constant __attribute__((unused)) scalar
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define UNLIKELY(condition) (condition)

typedef scalar real;
typedef unsigned_scalar word;

INLINE real splat(scalar c) { return c; }
INLINE scalar only_lane(real a) { return a; }
INLINE real lane_fma(real a, real b, real c) { return LB_CL_FMA(a, b, c); }
INLINE real lane_sqrt(real a) { return LB_CL_SQRT(a); }
INLINE real lane_abs(real a) { return fabs(a); }
INLINE int unordered(real a, real b) { return isunordered(a, b); }
INLINE word bits(real a) { return PICK(as_uint, as_ulong)(a); }
INLINE real from_bits(word w) { return PICK(as_float, as_double)(w); }

#if !F32
INLINE real lane_from_f32(float x) { return (double)x; }
INLINE float lane_to_f32(real a) { return (float)a; }
#endif

#include "lanes/single.h"
