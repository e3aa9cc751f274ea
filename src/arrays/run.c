/* What every array call does around its loop: the floating-point mode, the tail, and threads. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <stdint.h>
#include <string.h>
#include <time.h>

#include <lastbit/lastbit.h>

#include "arrays/kernel.h"
#include "runtime/fp_mode.h"
#include "runtime/threads.h"

#define LANE_BYTES(build, name, bytes, ...) bytes,
static const unsigned lane_bytes[] = {LB_BUILDS(LANE_BYTES, )};

enum {
    SCALAR_TAIL = 4,        /* a tail this short is quicker one value at a time */
    ALIGNED_FROM = 1 << 13, /* the length at which aligning the results repays one more tail */
    TRIAL = 1 << 12,        /* the elements that are timed to see whether threads will pay */
    PIECE = 1 << 14         /* the elements that a thread takes at a time */
};

/* The work that a thread needs to repay starting it. docs/speed.md has the measurement. */
#define NANOSECONDS_PER_THREAD 150e3

static void advance(const struct lb_kernel *kernel, char *const arrays[], size_t by, char *moved[])
{
    for (int i = 0; i < kernel->inputs; i++)
        moved[i] = arrays[i] + by * kernel->sizes[i];
    for (int i = kernel->inputs; i < kernel->inputs + kernel->outputs; i++)
        moved[i] = arrays[i] + by * kernel->sizes[i];
}

/* Elements that do not fill the lanes go through buffers, so that nothing past the end is touched.
   The spare lanes repeat those elements, so they take a rare path only if a real one does. */
static void run_padded(const struct lb_kernel *kernel, lb_loop *loop, size_t lanes, size_t n,
                       char *const arrays[])
{
    _Alignas(64) char buffers[LB_MAX_ARRAYS][4 * LB_MAX_LANE_BYTES];
    char *padded[LB_MAX_ARRAYS] = {buffers[0], buffers[1], buffers[2], buffers[3]};
    for (int i = 0; i < kernel->inputs; i++)
        for (size_t filled = 0; filled < lanes; filled += n)
            memcpy(padded[i] + filled * kernel->sizes[i], arrays[i], n * kernel->sizes[i]);
    loop(lanes, padded);
    for (int i = kernel->inputs; i < kernel->inputs + kernel->outputs; i++)
        memcpy(arrays[i], padded[i], n * kernel->sizes[i]);
}

static inline void run_from_start(const struct lb_kernel *kernel, enum lb_build build, size_t n,
                                  char *const arrays[])
{
    size_t lanes = lane_bytes[build] >> (kernel->lane_size == 4 ? 2 : 3);
    size_t tail = lanes ? n & (lanes - 1) : 0;
    kernel->loops[build](n - tail, arrays);
    if (tail) {
        char *rest[LB_MAX_ARRAYS] = {0};
        advance(kernel, arrays, n - tail, rest);
        if (tail <= SCALAR_TAIL)
            kernel->loops[lb_scalar_build](tail, rest);
        else
            run_padded(kernel, kernel->loops[build], lanes, tail, rest);
    }
}

/* A vector that straddles two cache lines is slow, and malloc aligns to only 16 bytes. So a long
   call first does the elements up to the results' next cache line. */
static void run_here(const struct lb_kernel *kernel, size_t n, char *const arrays[])
{
    enum lb_build build = lb_chosen_build();
    fp_mode saved = enter_default_mode();
    if (n < ALIGNED_FROM) {
        run_from_start(kernel, build, n, arrays);
    } else {
        size_t head = -(uintptr_t)arrays[kernel->inputs] % 64 / kernel->sizes[kernel->inputs];
        char *rest[LB_MAX_ARRAYS] = {0};
        advance(kernel, arrays, head, rest);
        run_from_start(kernel, build, head, arrays);
        run_from_start(kernel, build, n - head, rest);
    }
    restore_mode(saved);
}

struct shared_call {
    const struct lb_kernel *kernel;
    size_t n;
    char *arrays[LB_MAX_ARRAYS];
};

static void run_piece(const void *context, size_t piece)
{
    const struct shared_call *call = context;
    size_t start = piece * PIECE, left = call->n - start;
    char *moved[LB_MAX_ARRAYS] = {0};
    advance(call->kernel, call->arrays, start, moved);
    run_here(call->kernel, left < PIECE ? left : PIECE, moved);
}

static double nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

/* An element's cost differs a thousandfold between functions, back ends and data. So the caller
   times the first few, and starts as many threads as the rest will repay. */
static void run_shared(const struct lb_kernel *kernel, size_t n, char *const arrays[], int threads)
{
    double start = nanoseconds_now();
    run_here(kernel, TRIAL, arrays);
    double repaid = (nanoseconds_now() - start) / TRIAL * (double)n / NANOSECONDS_PER_THREAD;

    struct shared_call rest = {kernel, n - TRIAL, {0}};
    advance(kernel, arrays, TRIAL, rest.arrays);
    if (repaid < 2)
        run_here(kernel, rest.n, rest.arrays);
    else
        lb_share_work(run_piece, &rest, (rest.n - 1) / PIECE + 1,
                      repaid < threads ? (int)repaid : threads);
}

void lb_run(const struct lb_kernel *kernel, size_t n, char *const arrays[])
{
    int threads = n < (size_t)2 * PIECE ? 1 : lb_threads();
    if (threads == 1)
        run_here(kernel, n, arrays);
    else
        run_shared(kernel, n, arrays, threads);
}
