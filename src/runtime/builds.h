/* The library holds several builds of each kernel, one for each instruction set, and chooses among
   them as it runs. cmake/builds.cmake gives each build its compiler flags. */
#pragma once

/* The builds, slowest first. Each row is X(build, the name of its back end, the bytes in a lane
   value or 0 if that is one number, ...). Baseline x86-64 has no FMA instruction, so its scalar
   code is built twice. */
#if defined(__x86_64__)
#define LB_BUILDS(X, ...)                   \
    X(scalar, "scalar", 0, __VA_ARGS__)     \
    X(scalar_fma, "scalar", 0, __VA_ARGS__) \
    X(avx2, "avx2", 64, __VA_ARGS__)        \
    X(avx512, "avx512", 128, __VA_ARGS__)
#elif defined(__aarch64__)
#define LB_BUILDS(X, ...) X(scalar, "scalar", 0, __VA_ARGS__) X(neon, "neon", 32, __VA_ARGS__)
#else
#define LB_BUILDS(X, ...) X(scalar, "scalar", 0, __VA_ARGS__)
#endif

#define LB_BUILD_ENUMERATOR(build, ...) LB_BUILD_##build,
enum lb_build { LB_BUILDS(LB_BUILD_ENUMERATOR, ) LB_BUILD_COUNT };

/* The build that array calls and solves use, as lb_set_backend left it. */
enum lb_build lb_chosen_build(void);

/* The best scalar build. Until the library's constructor has run, it is the baseline one. */
extern __attribute__((visibility("hidden"))) enum lb_build lb_scalar_build;
