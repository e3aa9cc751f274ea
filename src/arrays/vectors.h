/* The types of the vector function ABI, and the attributes that let a function pass them. */
#pragma once

#include <lastbit/types.h>

#define VECTOR_TYPE(name, T, count) \
    typedef T name##x##count __attribute__((vector_size(count * sizeof(T))));

VECTOR_TYPE(f32, float, 2)
VECTOR_TYPE(f32, float, 4)
VECTOR_TYPE(f32, float, 8)
VECTOR_TYPE(f32, float, 16)
VECTOR_TYPE(f64, double, 1)
VECTOR_TYPE(f64, double, 2)
VECTOR_TYPE(f64, double, 4)
VECTOR_TYPE(f64, double, 8)
VECTOR_TYPE(i32, int, 2)
VECTOR_TYPE(i32, int, 4)
VECTOR_TYPE(i32, int, 8)
VECTOR_TYPE(i32, int, 16)
VECTOR_TYPE(i64, lb_i64, 2)
VECTOR_TYPE(i64, lb_i64, 4)
VECTOR_TYPE(i64, lb_i64, 8)

/* None of these implies FMA. Each adds to the instruction sets of its unit. */
#define ON_SSE2
#define ON_AVX __attribute__((target("avx")))
#define ON_AVX2 __attribute__((target("avx2")))
#define ON_AVX512 __attribute__((target("avx512f")))
#define ON_NEON __attribute__((aarch64_vector_pcs))
