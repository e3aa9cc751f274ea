/* The library holds several builds of each kernel, one for each instruction set, and chooses among
   them as it runs. cmake/builds.cmake gives each build its compiler flags. */
#pragma once

#include <stdatomic.h>

#include "runtime/platform.h"

/* The builds, slowest first. Each row is X(build, the name of its back end, the bytes in a lane
   value or 0 if that is one number, ...). Baseline x86-64 has no FMA instruction, so its scalar
   code is built twice. */
#if defined(__x86_64__)
#ifdef LB_NO_AVX512
#define LB_AVX512_BUILD(X, ...)
#else
#define LB_AVX512_BUILD(X, ...) X(avx512, "avx512", 128, __VA_ARGS__)
#endif
#define LB_BUILDS(X, ...)                   \
    X(scalar, "scalar", 0, __VA_ARGS__)     \
    X(scalar_fma, "scalar", 0, __VA_ARGS__) \
    X(avx2, "avx2", 64, __VA_ARGS__)        \
    LB_AVX512_BUILD(X, __VA_ARGS__)
#elif defined(__aarch64__)
#define LB_BUILDS(X, ...) X(scalar, "scalar", 0, __VA_ARGS__) X(neon, "neon", 32, __VA_ARGS__)
#else
#define LB_BUILDS(X, ...) X(scalar, "scalar", 0, __VA_ARGS__)
#endif

#define LB_BUILD_ENUMERATOR(build, ...) LB_BUILD_##build,
enum lb_build { LB_BUILDS(LB_BUILD_ENUMERATOR, ) LB_BUILD_COUNT };

/* The build that array calls and solves use, as lb_set_backend left it. */
extern HIDDEN atomic_int lb_build_in_use;

static inline enum lb_build lb_chosen_build(void)
{
    return (enum lb_build)atomic_load_explicit(&lb_build_in_use, memory_order_relaxed);
}

/* The best scalar build. Until the library's constructor has run, it is the baseline one. */
extern HIDDEN enum lb_build lb_scalar_build;
