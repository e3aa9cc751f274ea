/* The solves beside other BLAS libraries, interleaved in one run on one thread.

   usage: solve_bench [trsv|large|batch|trsm|error] LIBRARY...

   The peers are called by their Fortran names. Each timed call includes copying b into place. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "numbers/random.h"
#include "numbers/types.h"
#include "peers.h"

enum { BATCH = 10000 };

static const struct type *const types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};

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
    void *routines[1 + MOST_PEERS];
};

static size_t b_bytes(const struct problem *p)
{
    return (size_t)p->n * (size_t)p->sides * (size_t)p->count * bytes_in(p->t);
}

/* The diagonal is in [1, 2), and the rest is `spread` wide around `centre`. */
static struct problem new_problem(struct problem p, double centre, double spread)
{
    struct random r = {1};
    size_t n = (size_t)p.n, parts = (size_t)p.t->parts, entries = n * n * (size_t)p.count,
           sides = b_bytes(&p) / bytes_in(p.t);
    p.a = allocate(entries, bytes_in(p.t));
    p.b = allocate(sides, bytes_in(p.t));
    p.x = allocate(sides, bytes_in(p.t));
    for (size_t i = 0; i < entries * parts; i++) {
        bool diagonal = i / parts % (n * n) % (n + 1) == 0;
        set_part(
            p.t, p.a, i,
            nearest(p.t, diagonal ? draw_real(&r, 1, 2) : centre + draw_real(&r, -spread, spread)));
    }
    for (size_t i = 0; i < sides * parts; i++)
        set_part(p.t, p.b, i, nearest(p.t, draw_real(&r, -1, 1)));
    for (int peer = 1; peer <= peer_count; peer++) {
        p.routines[peer] = routine_of(peer, "%ctrs%c_", letter_of(p.t), p.sides > 1 ? 'm' : 'v');
        if (!p.routines[peer])
            refuse("peer %d is not a BLAS", peer);
    }
    return p;
}

static void free_problem(struct problem *p)
{
    free(p->a);
    free(p->b);
    free(p->x);
}

#define SOLVE_BATCH(T)                                                                             \
    lb_trsv_batch(LB_COL_MAJOR, LB_LOWER, trans, LB_NON_UNIT, n, (T *)p->a, n, n *n, (T *)p->x, 1, \
                  n, p->count) // NOLINT(bugprone-macro-parentheses)

#define SOLVE_ONE(T)                                                                \
    lb_trsv(LB_COL_MAJOR, LB_LOWER, trans, LB_NON_UNIT, n, (T *)p->a, n, (T *)p->x, \
            1) // NOLINT(bugprone-macro-parentheses)
#define SOLVE_MANY(T)                                                         \
    lb_trsm(LB_COL_MAJOR, LB_LEFT, LB_LOWER, trans, LB_NON_UNIT, n, p->sides, \
            *(const T *)unity(p->t), (T *)p->a, n, (T *)p->x,                 \
            n) // NOLINT(bugprone-macro-parentheses)
#define BY_TYPE(SOLVE)                     \
    (p->t == &type_f32    ? SOLVE(float)   \
     : p->t == &type_f64  ? SOLVE(double)  \
     : p->t == &type_cf32 ? SOLVE(lb_cf32) \
                          : SOLVE(lb_cf64))

static void solve(int library, const struct problem *p)
{
    void *routine = p->routines[library];
    static const int one = 1;
    int64_t n = p->n, size = (int64_t)bytes_in(p->t);
    int trans = *p->trans == 'N' ? LB_NO_TRANS : LB_CONJ_TRANS;
    memcpy(p->x, p->b, b_bytes(p));
    if (library == 0)
        p->sides > 1   ? BY_TYPE(SOLVE_MANY)
        : p->count > 1 ? BY_TYPE(SOLVE_BATCH)
                       : BY_TYPE(SOLVE_ONE);
    else if (p->sides > 1)
        ((trsm_call *)routine)("L", "L", p->trans, "N", &p->n, &p->sides, unity(p->t), p->a, &p->n,
                               p->x, &p->n);
    else
        for (int64_t i = 0; i < p->count; i++)
            ((trsv_call *)routine)("L", p->trans, "N", &p->n, p->a + i * n * n * size, &p->n,
                                   p->x + i * n * size, &one);
}

/* Four columns at a time, which is quicker than one. */
__attribute__((noinline)) static void read_triangle(const struct problem *p)
{
    size_t size = bytes_in(p->t), line = (size_t)p->n * size / sizeof(uint64_t);
    uint64_t sum = 0;
    for (size_t j = 0; j < (size_t)p->n; j += 4) {
        const uint64_t *a = (const uint64_t *)p->a + j * line;
        for (size_t i = j * size / sizeof(uint64_t); i < line; i++)
            sum ^= a[i] ^ a[line + i] ^ a[2 * line + i] ^ a[3 * line + i];
    }
    memcpy(p->x, &sum, sizeof sum);
}

/* The contender after the peers merely reads the matrix. */
static void contend(int number, const void *problem)
{
    number > peer_count ? read_triangle(problem) : solve(number, problem);
}

static void compare(const char *name, struct problem shape, bool with_reading)
{
    struct problem p = new_problem(shape, 0, 1 / sqrt(shape.n));
    double best[2 + MOST_PEERS];
    take_turns(contend, &p, 1 + peer_count + with_reading, best);
    printf("%-5s %-4s %s %5d", name, p.t->name, p.trans, p.n);
    for (int library = 0; library <= peer_count; library++)
        printf(" %10.*f", best[0] < 1e-4 * p.count ? 4 : 1, 1e6 * best[library] / p.count);
    if (peer_count)
        printf(" %6.2fx", best_peer(best) / best[0]);
    if (with_reading)
        printf("   %.2f of the time to read it", best[0] / best[1 + peer_count]);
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
    for (int library = 0; library <= peer_count; library++) {
        solve(library, &p);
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

int main(int argc, char **argv)
{
    static const char *const parts[] = {"trsv", "large", "batch", "trsm", "error", NULL};
    printf("on %s: microseconds a system, then how many times faster than the best peer\n"
           "error rows: the relative forward error, in units of 2^-24\n\n%18s",
           lb_backend(), "n");
    load_peers(argc, argv, parts);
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
