#include "peers.h"

#include <dlfcn.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"

int peer_count;
static void *peers[1 + MOST_PEERS];
static const char *only; /* the one part to run, or NULL */

void load_peers(int argc, char **argv, const char *const parts[])
{
    for (; argc > 1 && *parts; parts++)
        only = strcmp(argv[1], *parts) == 0 ? *parts : only;
    setenv("OMP_NUM_THREADS", "1", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    setenv("BLIS_NUM_THREADS", "1", 1);
    lb_set_threads(1);
    printf(" %10s", "lastbit");
    for (int i = only ? 2 : 1; i < argc; i++) {
        if (peer_count == MOST_PEERS)
            refuse("at most %d libraries can be compared", MOST_PEERS);
        peers[++peer_count] = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (!peers[peer_count])
            refuse("%s", dlerror());
        printf(" %10.10s", basename(argv[i]));
    }
    putchar('\n');
}

bool runs(const char *part) { return !only || strcmp(only, part) == 0; }

void *routine_of(int peer, const char *format, ...)
{
    char name[32];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return dlsym(peers[peer], name);
}

char letter_of(const struct type *t) { return "sdcz"[2 * (t->parts - 1) + (t->bits == 64)]; }

const void *unity(const struct type *t)
{
    static const lb_cf32 narrow = {1, 0};
    static const lb_cf64 wide = {1, 0};
    return t->bits < 64 ? (const void *)&narrow : &wide;
}

char *random_entries(const struct type *t, size_t count, double low, struct random *r)
{
    char *array = allocate(count, bytes_in(t));
    for (size_t i = 0; i < count * (size_t)t->parts; i++)
        set_part(t, array, i, nearest(t, draw_real(r, low, 1)));
    return array;
}

/* A turn is a few runs of at least 0.1 ms, or one long one. */
void take_turns(contender *run, const void *problem, int count, double seconds[])
{
    for (int i = 0; i < count; i++)
        seconds[i] = 1e3;
    double deadline = seconds_now() + 0.25;
    for (int turn = 0; turn < 5 || seconds_now() < deadline; turn++) {
        for (int i = 0; i < count; i++) {
            for (int repeat = 0; repeat < (seconds[i] < 0.01 ? 4 : 1); repeat++) {
                long calls = (long)ceil(1e-4 / seconds[i]);
                double start = seconds_now();
                for (long k = 0; k < calls; k++)
                    run(i, problem);
                seconds[i] = fmin(seconds[i], (seconds_now() - start) / (double)calls);
            }
        }
    }
}

double best_peer(const double seconds[])
{
    double best = HUGE_VAL;
    for (int peer = 1; peer <= peer_count; peer++)
        best = fmin(best, seconds[peer]);
    return best;
}
