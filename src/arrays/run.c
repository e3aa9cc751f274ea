/* What every array call does around its loop: the floating-point mode, the tail, and threads. */
#include <string.h>

#include <lastbit/lastbit.h>

#include "arrays/kernel.h"
#include "runtime/fp_mode.h"
#include "runtime/threads.h"

#define LANE_BYTES(build, name, bytes, ...) bytes,
static const unsigned lane_bytes[] = {LB_BUILDS(LANE_BYTES, )};

enum { SCALAR_TAIL = 4 }; /* a tail this short is quicker one value at a time */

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

static void run_here(const struct lb_kernel *kernel, size_t n, char *const arrays[])
{
    enum lb_build build = lb_chosen_build();
    size_t lanes = lane_bytes[build] >> (kernel->lane_size == 4 ? 2 : 3);
    size_t tail = lanes ? n & (lanes - 1) : 0;
    fp_mode saved = enter_default_mode();
    kernel->loops[build](n - tail, arrays);
    if (tail) {
        char *rest[LB_MAX_ARRAYS] = {0};
        advance(kernel, arrays, n - tail, rest);
        if (tail <= SCALAR_TAIL)
            kernel->loops[lb_scalar_build](tail, rest);
        else
            run_padded(kernel, kernel->loops[build], lanes, tail, rest);
    }
    restore_mode(saved);
}

struct shared_call {
    const struct lb_kernel *kernel;
    size_t n;
    char *const *arrays;
};

static void run_piece(const void *context, size_t piece)
{
    const struct shared_call *call = context;
    size_t share = call->kernel->thread_share, start = piece * share, left = call->n - start;
    char *moved[LB_MAX_ARRAYS] = {0};
    advance(call->kernel, call->arrays, start, moved);
    run_here(call->kernel, left < share ? left : share, moved);
}

void lb_run(const struct lb_kernel *kernel, size_t n, char *const arrays[])
{
    size_t share = kernel->thread_share;
    if (n < 2 * share || lb_threads() == 1) {
        run_here(kernel, n, arrays);
        return;
    }
    size_t threads = (size_t)lb_threads(), worthwhile = n / share;
    lb_share_work(run_piece, &(struct shared_call){kernel, n, arrays}, (n - 1) / share + 1,
                  (int)(worthwhile < threads ? worthwhile : threads));
}
