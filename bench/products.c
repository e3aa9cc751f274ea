/* The products and Cholesky beside other BLAS libraries, interleaved in one run on one thread.

   usage: product_bench [square|thin|gemv|long|batch|potrf|narrow|threads|error] LIBRARY...

   The matrices are row-major. Each timed factorisation includes copying the matrix into place. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "numbers/random.h"
#include "numbers/types.h"
#include "peers.h"

static const struct type *const types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};
static const char zero[sizeof(lb_cf64)] __attribute__((aligned));

/* `count` products C = A op(B), where C is m by n. As a gemv, it is y = op(B)^T x with m = 1. */
struct problem {
    const struct type *t;
    int m, n, k, trans, count;
    bool is_vector;
    char *a, *b, *c;
    void *routines[1 + MOST_PEERS];
};

/* The entries lie between `low` and 1. */
static struct problem new_problem(struct problem p, double low)
{
    struct random r = {1};
    size_t m = (size_t)p.m, n = (size_t)p.n, k = (size_t)p.k, count = (size_t)p.count;
    p.a = random_entries(p.t, count * m * k, low, &r);
    p.b = random_entries(p.t, count * k * n, low, &r);
    p.c = random_entries(p.t->bits == 16 ? &type_f32 : p.t, count * m * n, low, &r);
    for (int peer = 1; peer <= peer_count; peer++) {
        p.routines[peer] = routine_of(peer, "cblas_%cgem%c", letter_of(p.t), "mv"[p.is_vector]);
        if (!p.routines[peer])
            refuse("peer %d has no CBLAS", peer);
    }
    return p;
}

static void free_problem(struct problem *p)
{
    free(p->a);
    free(p->b);
    free(p->c);
}

static int ldb_of(const struct problem *p) { return p->trans == LB_NO_TRANS ? p->n : p->k; }
static int lines_of(const struct problem *p) { return p->trans == LB_NO_TRANS ? p->k : p->n; }
static int vector_trans(const struct problem *p) { return LB_NO_TRANS + LB_TRANS - p->trans; }

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define OURS(Input, T)                                                                             \
    (p->is_vector                                                                                  \
         ? lb_gemv(LB_ROW_MAJOR, vector_trans(p), lines_of(p), ldb_of(p), *(const T *)unity(p->t), \
                   (Input *)p->b, ldb_of(p), (Input *)p->a, 1, *(const T *)zero, (T *)p->c, 1)     \
         : lb_gemm_batch(LB_ROW_MAJOR, LB_NO_TRANS, p->trans, m, n, k, *(const T *)unity(p->t),    \
                         (Input *)p->a, k, m * k, (Input *)p->b, ldb_of(p), k * n,                 \
                         *(const T *)zero, (T *)p->c, n, m * n, p->count))

/* CBLAS passes real factors by value, and complex ones by address. */
#define THEIRS(Factor, alpha, beta)                                                                \
    (p->is_vector                                                                                  \
         ? ((void (*)(int, int, int, int, Factor, void *, int, void *, int, Factor, void *,        \
                      int))routine)(LB_ROW_MAJOR, vector_trans(p), lines_of(p), ldb_of(p), alpha,  \
                                    b, ldb_of(p), a, 1, beta, c, 1)                                \
         : ((void (*)(int, int, int, int, int, int, Factor, void *, int, void *, int, Factor,      \
                      void *, int))routine)(LB_ROW_MAJOR, LB_NO_TRANS, p->trans, p->m, p->n, p->k, \
                                            alpha, a, p->k, b, ldb_of(p), beta, c, p->n))
/* NOLINTEND(bugprone-macro-parentheses) */

static void ours(const struct problem *p)
{
    int64_t m = p->m, n = p->n, k = p->k;
    if (p->t == &type_bf16   ? OURS(lb_bf16, float)
        : p->t == &type_f16  ? OURS(lb_f16, float)
        : p->t == &type_f32  ? OURS(float, float)
        : p->t == &type_f64  ? OURS(double, double)
        : p->t == &type_cf32 ? OURS(lb_cf32, lb_cf32)
                             : OURS(lb_cf64, lb_cf64))
        refuse("the product failed");
}

static void multiply(int library, const void *problem)
{
    const struct problem *p = problem;
    void *routine = p->routines[library];
    int64_t m = p->m, n = p->n, k = p->k, size = (int64_t)bytes_in(p->t);
    if (library == 0)
        ours(p);
    for (int64_t i = 0; library && i < p->count; i++) {
        char *a = p->a + i * m * k * size, *b = p->b + i * k * n * size,
             *c = p->c + i * m * n * size;
        if (p->t == &type_f32)
            THEIRS(float, 1, 0);
        else if (p->t == &type_f64)
            THEIRS(double, 1, 0);
        else
            THEIRS(const void *, unity(p->t), zero);
    }
}

static void print_name(const char *name, const struct problem *p)
{
    printf("%-7s %-4s %c %5d %5d %5d", name, p->t->name, p->trans == LB_NO_TRANS ? 'N' : 'T', p->m,
           p->n, p->k);
}

static void print_speeds(const struct problem *p, double share, const double seconds[], int count,
                         double ratio)
{
    double flops = 2e-9 * share * p->m * p->n * p->k * p->count * p->t->parts * p->t->parts;
    for (int i = 0; i < count; i++)
        printf(" %10.1f", flops / seconds[i]);
    printf(" %6.2fx\n", ratio);
    fflush(stdout);
}

static void compare(const char *name, struct problem shape)
{
    struct problem p = new_problem(shape, -1);
    double seconds[1 + MOST_PEERS];
    take_turns(multiply, &p, 1 + peer_count, seconds);
    print_name(name, &p);
    print_speeds(&p, 1, seconds, 1 + peer_count, best_peer(seconds) / seconds[0]);
    free_problem(&p);
}

/* `trans` chooses the triangle: LB_NO_TRANS is LAPACK's lower one. */
static void factor(int library, const void *problem)
{
    const struct problem *p = problem;
    int uplo = p->trans == LB_NO_TRANS ? LB_LOWER : LB_UPPER, failed = 0;
    void (*routine)(const char *, const int *, void *, const int *, int *) = p->routines[library];
    memcpy(p->c, p->a, (size_t)p->n * (size_t)p->n * bytes_in(p->t));
#define FACTOR(T) (int)lb_potrf(LB_COL_MAJOR, uplo, p->n, (T *)p->c, p->n, NULL) /* NOLINT */
    if (library == 0)
        failed = p->t == &type_f32    ? FACTOR(float)
                 : p->t == &type_f64  ? FACTOR(double)
                 : p->t == &type_cf32 ? FACTOR(lb_cf32)
                                      : FACTOR(lb_cf64);
    else if (routine)
        routine(uplo == LB_LOWER ? "L" : "U", &p->n, p->c, &p->n, &failed);
    if (failed)
        refuse("the factorisation failed");
}

/* A library without LAPACK is shown with a speed of 0. */
static void compare_factors(const struct type *t, int n, int trans)
{
    struct problem p = new_problem((struct problem){.t = t, n, n, n, trans, 1}, -1);
    for (size_t i = 0; i < (size_t)n; i++)
        set_part(t, p.a, i * (size_t)((n + 1) * t->parts), nearest(t, n));
    for (int peer = 1; peer <= peer_count; peer++)
        p.routines[peer] = routine_of(peer, "%cpotrf_", letter_of(t));
    double seconds[1 + MOST_PEERS];
    take_turns(factor, &p, 1 + peer_count, seconds);
    for (int peer = 1; peer <= peer_count; peer++)
        seconds[peer] = p.routines[peer] ? seconds[peer] : HUGE_VAL;
    print_name("potrf", &p);
    print_speeds(&p, 1.0 / 6, seconds, 1 + peer_count, best_peer(seconds) / seconds[0]);
    free_problem(&p);
}

static void multiply_either(int number, const void *pair)
{
    ours((const struct problem *)pair + number);
}

/* Our 16-bit product, and then our f32 one. */
static void compare_with_f32(struct problem shape)
{
    struct problem pair[2] = {new_problem(shape, -1)};
    shape.t = &type_f32;
    pair[1] = new_problem(shape, -1);
    double seconds[2];
    take_turns(multiply_either, pair, 2, seconds);
    print_name("narrow", pair);
    print_speeds(pair, 1, seconds, 2, seconds[1] / seconds[0]);
    free_problem(pair);
    free_problem(pair + 1);
}

static void multiply_on_threads(int number, const void *problem)
{
    lb_set_threads(2 - number);
    ours(problem);
}

/* Ours on two threads, and then on one. */
static void compare_threads(const struct type *t)
{
    struct problem p = new_problem((struct problem){.t = t, 2048, 2048, 2048, LB_NO_TRANS, 1}, -1);
    double seconds[2];
    take_turns(multiply_on_threads, &p, 2, seconds);
    print_name("threads", &p);
    print_speeds(&p, 1, seconds, 2, seconds[1] / seconds[0]);
    free_problem(&p);
}

/* ||C - exact|| / ||exact|| in f32's units of roundoff, against a plain sum in long double. */
static void compare_errors(int k, bool positive)
{
    enum { N = 64 };
    struct problem p =
        new_problem((struct problem){.t = &type_f32, N, N, k, LB_NO_TRANS, 1}, positive - 1);
    const float *a = (const float *)p.a, *b = (const float *)p.b, *c = (const float *)p.c;
    static long double exact[N * N];
    memset(exact, 0, sizeof exact);
    for (int i = 0; i < N * N; i++)
        for (int q = 0; q < k; q++)
            exact[i] += (long double)a[i / N * k + q] * (long double)b[q * N + i % N];
    print_name("error", &p);
    for (int library = 0; library <= peer_count; library++) {
        multiply(library, &p);
        double error = 0, size = 0;
        for (int i = 0; i < N * N; i++) {
            error = hypot(error, (double)((long double)c[i] - exact[i]));
            size = hypot(size, (double)exact[i]);
        }
        printf(" %10.2f", error / size * 0x1p24);
    }
    printf("   %s entries\n", positive ? "positive" : "mixed");
    free_problem(&p);
}

static void compare_type(const struct type *t, int trans)
{
    for (int n = 256; runs("square") && n <= 2048; n *= 2)
        compare("square", (struct problem){.t = t, n, n, n, trans, 1});
    for (int m = 1; runs("thin") && m <= 64; m *= 8)
        compare("thin", (struct problem){.t = t, m, 3072, 768, trans, 1});
    for (int n = 128; runs("gemv") && n <= 2048; n *= 4)
        compare("gemv", (struct problem){.t = t, 1, n, n, trans, 1, true});
    if (runs("gemv"))
        compare("gemv", (struct problem){.t = t, 1, 3072, 768, trans, 1, true});
    for (int n = 1; runs("long") && trans == LB_TRANS && n <= 4; n *= 4)
        compare("long", (struct problem){.t = t, 1, n, (1 << 21) / n, trans, 1, true});
    if (runs("long"))
        compare("long", (struct problem){.t = t, 200000, 3, 3, trans, 1});
    if (runs("batch"))
        compare("batch", (struct problem){.t = t, 16, 16, 16, trans, 10000});
    for (int n = 256; runs("potrf") && n <= 2048; n *= 8)
        compare_factors(t, n, trans);
}

int main(int argc, char **argv)
{
    static const char *const parts[] = {"square", "thin",   "gemv",    "long",  "batch",
                                        "potrf",  "narrow", "threads", "error", NULL};
    printf("on %s: GFLOP/s, then how many times faster than the best peer\n"
           "B is k by n (N) or n by k (T); potrf's triangle is LAPACK's lower (N) or upper (T)\n"
           "narrow rows: ours beside our f32; threads rows: ours on two beside ours on one\n"
           "error rows: the relative error, in units of 2^-24\n\n%20s %5s %5s",
           lb_backend(), "m", "n", "k");
    load_peers(argc, argv, parts);
    for (size_t i = 0; i < 2 * LENGTH(types); i++)
        compare_type(types[i / 2], LB_NO_TRANS + (int)i % 2);
    for (int i = 0; runs("narrow") && i < 4; i++)
        for (int m = 1; m <= 512; m *= 8)
            compare_with_f32((struct problem){
                .t = i / 2 ? &type_f16 : &type_bf16, m, 3072, 768, LB_NO_TRANS + i % 2, 1});
    for (size_t i = 0; runs("threads") && i < LENGTH(types); i++)
        compare_threads(types[i]);
    for (int i = 0; runs("error") && i < 4; i++)
        compare_errors(i % 2 ? 65536 : 2048, i / 2);
}
