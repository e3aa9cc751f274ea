/* The solves beside other BLAS libraries, interleaved in one run on one thread.

   usage: solve_bench [trsv|large|batch|trsm|error] LIBRARY...

   The peers are called by their Fortran names. Each timed call includes copying b into place. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "numbers/random.h"
#include "numbers/types.h"

enum { MOST_LIBRARIES = 8, BATCH = 10000, READING = -1 };

static const struct type *const types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};
static void *libraries[MOST_LIBRARIES]; /* ours first */
static int library_count;

typedef void trsv_call(const char *, const char *, const char *, const int *, const void *,
                       const int *, void *, const int *);
typedef void trsm_call(const char *, const char *, const char *, const char *, const int *,
                       const int *, const void *, const void *, const int *, void *, const int *);

/* `count` lower triangular systems of order n, column-major, each with `sides` right-hand sides. */
struct problem {
    const struct type *t;
    const char *trans;
    int n, sides, count;
    char *a, *b, *x;
};

static size_t b_bytes(const struct problem *p)
{
    return (size_t)p->n * (size_t)p->sides * (size_t)p->count * size_of(p->t);
}

/* The diagonal is in [1, 2), and the rest is `spread` wide around `centre`. */
static struct problem new_problem(struct problem p, double centre, double spread)
{
    struct random r = {1};
    size_t n = (size_t)p.n, parts = (size_t)p.t->parts, entries = n * n * (size_t)p.count,
           sides = b_bytes(&p) / size_of(p.t);
    p.a = allocate(entries, size_of(p.t));
    p.b = allocate(sides, size_of(p.t));
    p.x = allocate(sides, size_of(p.t));
    for (size_t i = 0; i < entries * parts; i++) {
        bool diagonal = i / parts % (n * n) % (n + 1) == 0;
        set_part(
            p.t, p.a, i,
            nearest(p.t, diagonal ? draw_real(&r, 1, 2) : centre + draw_real(&r, -spread, spread)));
    }
    for (size_t i = 0; i < sides * parts; i++)
        set_part(p.t, p.b, i, nearest(p.t, draw_real(&r, -1, 1)));
    return p;
}

static void free_problem(struct problem *p)
{
    free(p->a);
    free(p->b);
    free(p->x);
}

static void *routine_of(int library, const struct problem *p)
{
    char letter = "sdcz"[2 * (p->t->parts - 1) + (p->t->bits == 64)];
    char *name = text_of("%ctrs%c_", letter, p->sides > 1 ? 'm' : 'v');
    void *routine = dlsym(libraries[library], name);
    if (!routine)
        refuse("%s", dlerror());
    free(name);
    return routine;
}

#define SOLVE_BATCH(T)                                                                             \
    lb_trsv_batch(LB_COL_MAJOR, LB_LOWER, trans, LB_NON_UNIT, n, (T *)p->a, n, n *n, (T *)p->x, 1, \
                  n, p->count) // NOLINT(bugprone-macro-parentheses)

#define SOLVE_ONE(T)                                                                \
    lb_trsv(LB_COL_MAJOR, LB_LOWER, trans, LB_NON_UNIT, n, (T *)p->a, n, (T *)p->x, \
            1) // NOLINT(bugprone-macro-parentheses)
#define BY_TYPE(SOLVE)                     \
    (p->t == &type_f32    ? SOLVE(float)   \
     : p->t == &type_f64  ? SOLVE(double)  \
     : p->t == &type_cf32 ? SOLVE(lb_cf32) \
                          : SOLVE(lb_cf64))

static void solve(int library, void *routine, const struct problem *p)
{
    static const int one = 1;
    static const lb_cf32 narrow_one = {1, 0};
    static const lb_cf64 wide_one = {1, 0};
    int64_t n = p->n, size = (int64_t)size_of(p->t);
    int trans = *p->trans == 'N' ? LB_NO_TRANS : LB_CONJ_TRANS;
    memcpy(p->x, p->b, b_bytes(p));
    if (p->sides > 1)
        ((trsm_call *)routine)("L", "L", p->trans, "N", &p->n, &p->sides,
                               p->t->bits == 32 ? (const void *)&narrow_one : &wide_one, p->a,
                               &p->n, p->x, &p->n);
    else if (library == 0)
        p->count > 1 ? BY_TYPE(SOLVE_BATCH) : BY_TYPE(SOLVE_ONE);
    else
        for (int64_t i = 0; i < p->count; i++)
            ((trsv_call *)routine)("L", p->trans, "N", &p->n, p->a + i * n * n * size, &p->n,
                                   p->x + i * n * size, &one);
}

/* Four columns at a time, which is quicker than one. */
__attribute__((noinline)) static void read_triangle(const struct problem *p)
{
    size_t size = size_of(p->t), line = (size_t)p->n * size / sizeof(uint64_t);
    uint64_t sum = 0;
    for (size_t j = 0; j < (size_t)p->n; j += 4) {
        const uint64_t *a = (const uint64_t *)p->a + j * line;
        for (size_t i = j * size / sizeof(uint64_t); i < line; i++)
            sum ^= a[i] ^ a[line + i] ^ a[2 * line + i] ^ a[3 * line + i];
    }
    memcpy(p->x, &sum, sizeof sum);
}

/* The best of a few runs of at least 0.1 ms, or of one long one. */
static void take_turn(int library, const struct problem *p, double *best)
{
    void *routine = library == READING ? NULL : routine_of(library, p);
    for (int run = 0; run < (*best < 0.01 ? 4 : 1); run++) {
        long calls = (long)ceil(1e-4 / *best);
        double start = seconds_now();
        for (long i = 0; i < calls; i++)
            library == READING ? read_triangle(p) : solve(library, routine, p);
        *best = fmin(*best, (seconds_now() - start) / (double)calls);
    }
}

static void compare(const char *name, struct problem shape, bool with_reading)
{
    struct problem p = new_problem(shape, 0, 1 / sqrt(shape.n));
    double times[1 + MOST_LIBRARIES], *best = times + 1, deadline = seconds_now() + 0.25,
                                      peer = (double)INFINITY;
    for (size_t i = 0; i < LENGTH(times); i++)
        times[i] = 1e3;
    for (int turn = 0; turn < 5 || seconds_now() < deadline; turn++)
        for (int library = with_reading ? READING : 0; library < library_count; library++)
            take_turn(library, &p, &best[library]);
    printf("%-5s %-4s %s %5d", name, p.t->name, p.trans, p.n);
    for (int library = 0; library < library_count; library++) {
        printf(" %10.*f", best[0] < 1e-4 * p.count ? 4 : 1, 1e6 * best[library] / p.count);
        peer = library ? fmin(peer, best[library]) : peer;
    }
    if (library_count > 1)
        printf(" %6.2fx", peer / best[0]);
    if (with_reading)
        printf("   %.2f of the time to read it", best[0] / best[READING]);
    putchar('\n');
    fflush(stdout);
    free_problem(&p);
}

/* ||x - exact|| / ||exact|| in f32's units of roundoff, against plain substitution in f64. */
static void compare_errors(const char *trans, bool positive)
{
    enum { N = 2048 };
    struct problem p = new_problem((struct problem){.t = &type_f32, trans, N, 1, 1},
                                   positive ? 1.0 / N : 0, positive ? 1.0 / N : 1 / sqrt(N));
    const float *a = (const float *)p.a, *x = (const float *)p.x;
    float *b = (float *)p.b;
    double exact[N];
    for (int64_t step = 0; step < N; step++) {
        int64_t i = *trans == 'N' ? step : N - 1 - step;
        b[i] = positive ? 1 + fabsf(b[i]) : b[i];
        exact[i] = (double)b[i];
        for (int64_t k = 0; k < step; k++) {
            int64_t j = *trans == 'N' ? k : N - 1 - k;
            exact[i] -= (double)a[*trans == 'N' ? i + j * N : j + i * N] * exact[j];
        }
        exact[i] /= (double)a[i + i * N];
    }
    printf("error f32  %s %5d", trans, N);
    for (int library = 0; library < library_count; library++) {
        solve(library, routine_of(library, &p), &p);
        double error = 0, size = 0;
        for (int i = 0; i < N; i++) {
            error = hypot(error, (double)x[i] - exact[i]);
            size = hypot(size, exact[i]);
        }
        printf(" %10.2f", error / size * 0x1p24);
    }
    printf("   %s entries\n", positive ? "positive" : "mixed");
    free_problem(&p);
}

static const char *only; /* the one part to run, or NULL */

static bool runs(const char *part) { return !only || strcmp(only, part) == 0; }

static void load(const char *path)
{
    if (library_count == MOST_LIBRARIES)
        refuse("at most %d libraries can be compared", MOST_LIBRARIES - 1);
    libraries[library_count] = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!libraries[library_count++])
        refuse("%s", dlerror());
    printf(" %10.10s", library_count == 1 ? "lastbit" : basename(path));
}

int main(int argc, char **argv)
{
    static const char *const parts[] = {"trsv", "large", "batch", "trsm", "error"};
    for (size_t i = 0; argc > 1 && i < LENGTH(parts); i++)
        only = strcmp(argv[1], parts[i]) == 0 ? parts[i] : only;
    setenv("OMP_NUM_THREADS", "1", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    lb_set_threads(1);
    printf("on %s: microseconds a system, then how many times faster than the best peer\n"
           "error rows: the relative forward error, in units of 2^-24\n\n%18s",
           lb_backend(), "n");
    load(OUR_BLAS);
    for (int i = only ? 2 : 1; i < argc; i++)
        load(argv[i]);
    putchar('\n');

    for (size_t k = 0; k < 2 * LENGTH(types); k++) {
        const struct type *t = types[k / 2];
        const char *trans = k % 2 == 0 ? "N" : t->parts == 1 ? "T" : "C";
        for (int n = 8; runs("trsv") && n <= 2048; n *= 4)
            compare("trsv", (struct problem){.t = t, trans, n, 1, 1}, false);
        if (runs("large"))
            compare("trsv", (struct problem){.t = t, trans, 8192, 1, 1}, true);
        for (int n = 4; runs("batch") && n <= 32; n *= 2)
            compare("batch", (struct problem){.t = t, trans, n, 1, BATCH}, false);
        for (int n = 256; runs("trsm") && n <= 1024; n *= 4)
            compare("trsm", (struct problem){.t = t, trans, n, n, 1}, false);
    }
    for (int k = 0; runs("error") && k < 4; k++)
        compare_errors(k % 2 ? "T" : "N", k / 2);
}
