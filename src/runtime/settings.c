/* The choice of back end and thread count. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <lastbit/lastbit.h>

#include "runtime/builds.h"
#include "runtime/threads.h"

#define NAME(build, name, ...) name,
static const char *const build_names[] = {LB_BUILDS(NAME, )};
static const char *const known_backends[] = {"scalar", "avx2", "avx512", "neon"};

enum lb_build lb_scalar_build;
static int best_build; /* the processor runs every build up to this one */
atomic_int lb_build_in_use;
static atomic_int threads = 1;
static _Thread_local int local_threads;

static void detect_processor(void)
{
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("fma"))
        return;
    best_build = lb_scalar_build = LB_BUILD_scalar_fma;
    unsigned ignored = 0, features = 0; /* Clang's builtin does not know F16C */
    __cpuid(1, ignored, ignored, features, ignored);
    if (!__builtin_cpu_supports("avx2") || !(features & bit_F16C))
        return;
    best_build = LB_BUILD_avx2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        best_build = LB_BUILD_COUNT - 1; /* which is AVX-512, unless that was left out */
#elif defined(__aarch64__)
    best_build = LB_BUILD_neon;
#endif
}

/* The priority puts this ahead of a statically linked program's own constructors. */
__attribute__((constructor(101))) static void start(void)
{
    detect_processor();
    lb_build_in_use = best_build;
    (void)lb_set_backend(getenv("LASTBIT_BACKEND"));

    const char *text = getenv("LASTBIT_THREADS");
    char *end = NULL;
    long count = text ? strtol(text, &end, 10) : 0;
    if (count >= 1 && count <= LB_MAX_THREADS && *end == '\0')
        threads = (int)count;
}

const char *lb_backend(void) { return build_names[lb_chosen_build()]; }

const char *lb_available_backend(int index)
{
    int first = (int)lb_scalar_build;
    return index >= 0 && index <= best_build - first ? build_names[first + index] : NULL;
}

lb_status lb_set_backend(const char *name)
{
    if (!name)
        return LB_UNKNOWN_BACKEND;
    for (int build = best_build; build >= 0; build--) {
        if (strcmp(name, build_names[build]) == 0) {
            lb_build_in_use = build;
            return LB_SUCCESS;
        }
    }
    for (size_t i = 0; i < sizeof known_backends / sizeof *known_backends; i++)
        if (strcmp(name, known_backends[i]) == 0)
            return LB_UNSUPPORTED_BACKEND;
    return LB_UNKNOWN_BACKEND;
}

int lb_threads(void)
{
    return local_threads ? local_threads : atomic_load_explicit(&threads, memory_order_relaxed);
}

int lb_threads_for(double shares, double pieces)
{
    int allowed = lb_threads();
    shares = shares < pieces ? shares : pieces;
    return shares < 2 ? 1 : shares < allowed ? (int)shares : allowed;
}

lb_status lb_set_threads(int count)
{
    if (count < 1 || count > LB_MAX_THREADS)
        return LB_BAD_THREAD_COUNT;
    threads = count;
    return LB_SUCCESS;
}

lb_status lb_set_local_threads(int count)
{
    if (count < 0 || count > LB_MAX_THREADS)
        return LB_BAD_THREAD_COUNT;
    local_threads = count;
    return LB_SUCCESS;
}

int lb_exchange_local_threads(int count)
{
    const int before = local_threads;
    local_threads = count;
    return before;
}

const char *lb_version(void) { return LB_VERSION_TEXT; }
