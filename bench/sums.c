/* The sums beside plain loops and a BLAS, in turns on one thread.

   usage: sum_bench [lengths|shapes|hostile|growth] BLAS_LIBRARY

   Each figure is a best time, in nanoseconds an element. `growth` needs 8 GB, and runs only when it
   is named. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <lastbit/lastbit.h>

#include "cases/hostile.h"
#include "console/messages.h"
#include "runtime/vectorised.h"

static void *blas;
static volatile double sink;

typedef void contender(const struct test_case *c);

static bool is_f64(const struct test_case *c) { return c->f->in == &type_f64; }
static size_t elements_of(const struct test_case *c) { return (size_t)(c->p.count * c->p.size[0]); }

/* `sums` running totals, which the compiler keeps in vectors. With one, it is the textbook loop. */
#define PLAIN_SUM(name, T, sums)                                                                 \
    VECTORISED static double name(const T *x, size_t n)                                          \
    {                                                                                            \
        T partial[sums] = {0}, total = 0;                                                        \
        for (size_t i = 0; i + (sums) <= n; i += (sums))                                         \
            _Pragma("GCC unroll 64") for (size_t k = 0; k < (sums); k++) partial[k] += x[i + k]; \
        for (size_t k = 0; k < (sums); k++)                                                      \
            total += partial[k];                                                                 \
        return (double)total;                                                                    \
    }
PLAIN_SUM(vector_sum_f32, float, 64)
PLAIN_SUM(vector_sum_f64, double, 32)
PLAIN_SUM(scalar_sum_f32, float, 1)
PLAIN_SUM(scalar_sum_f64, double, 1)

static void ours(const struct test_case *c)
{
    const lb_reduction r = reduction_of(&c->p);
    if (lb_reduce(&r, c->p.operand[0].data, y_of(&c->p)->data, out_of(&c->p)->data))
        refuse("a sum's arguments are wrong");
}

static void vector_sum(const struct test_case *c)
{
    void *x = c->p.operand[0].data;
    sink = is_f64(c) ? vector_sum_f64(x, elements_of(c)) : vector_sum_f32(x, elements_of(c));
}

static void scalar_sum(const struct test_case *c)
{
    void *x = c->p.operand[0].data;
    sink = is_f64(c) ? scalar_sum_f64(x, elements_of(c)) : scalar_sum_f32(x, elements_of(c));
}

static void blas_dot(const struct test_case *c)
{
    typedef float sdot(int, const void *, int, const void *, int);
    typedef double ddot(int, const void *, int, const void *, int);
    static void *routines[2];
    void **dot = &routines[is_f64(c)];
    *dot = *dot ? *dot : dlsym(blas, is_f64(c) ? "cblas_ddot" : "cblas_sdot");
    if (!*dot)
        refuse("%s", dlerror());
    const void *x = c->p.operand[0].data, *y = y_of(&c->p)->data;
    sink = is_f64(c) ? ((ddot *)*dot)((int)c->p.size[0], x, 1, y, 1)
                     : (double)((sdot *)*dot)((int)c->p.size[0], x, 1, y, 1);
}

/* A matrix with no gaps, of numbers from [-1, 1). */
static struct test_case dense_case(const char *name, const char *type, lb_i64 lines, lb_i64 n,
                                   enum layout layout)
{
    struct test_case c = laid_out(bare_case(find_entry(name, type), lines, &n), layout, NULL);
    const struct type *t = c.f->in;
    struct random r = {1};
    for (int k = 0; k <= reads_y(c.p.operation); k++)
        for (size_t i = 0; i < elements_of(&c) * (size_t)t->parts; i++)
            set_part(t, c.p.operand[k].data, i, nearest(t, draw_real(&r, -1, 1)));
    return c;
}

/* `peer` may be NULL. */
static void race(const char *label, struct test_case c, const char *peer_name, contender *peer)
{
    contender *const contenders[] = {ours, peer};
    const size_t calls = (1 << 18) / elements_of(&c) + 1;
    double best[2] = {HUGE_VAL, HUGE_VAL}, deadline = seconds_now() + 0.2;
    for (int turn = 0; turn < 5 || seconds_now() < deadline; turn++) {
        for (int k = 0; k < 2 && contenders[k]; k++) {
            double start = seconds_now();
            for (size_t call = 0; call < calls; call++)
                contenders[k](&c);
            best[k] =
                fmin(best[k], 1e9 * (seconds_now() - start) / (double)(calls * elements_of(&c)));
        }
    }
    printf("%-16s %-4s %6lld x %-10lld %7.3f", label, c.f->type, (long long)c.p.count,
           (long long)c.p.size[0], best[0]);
    if (peer)
        printf("  %5.2f times %s (%.3f)", best[0] / best[1], peer_name, best[1]);
    putchar('\n');
    fflush(stdout);
    free_case(&c);
}

static void time_lengths(const char *type)
{
    static const lb_i64 lengths[] = {64, 4096, 65536, 100000000};
    for (size_t k = 0; k < LENGTH(lengths); k++) {
        race("sum", dense_case("sum", type, 1, lengths[k], AS_ROWS), "a vector sum", vector_sum);
        race("dot", dense_case("dot", type, 1, lengths[k], AS_ROWS), "the BLAS's dot", blas_dot);
        race("norm", dense_case("norm", type, 1, lengths[k], AS_ROWS), "the BLAS's dot", blas_dot);
    }
}

static void time_shapes(const char *type)
{
    static const lb_i64 lengths[] = {3, 16, 64, 256, 1024, 65536};
    for (size_t k = 0; k < LENGTH(lengths); k++) {
        lb_i64 n = lengths[k], lines = (1 << 18) / n;
        race("sum of rows", dense_case("sum", type, lines, n, AS_ROWS), NULL, NULL);
        race("sum of columns", dense_case("sum", type, lines, n, AS_COLUMNS), NULL, NULL);
        if (*type != 'c')
            race("softmax", dense_case("softmax", type, lines, n, AS_ROWS), NULL, NULL);
    }
}

/* Pairs that cancel, of sizes up to 2^reach and down to its inverse, around a tie that one
   subnormal breaks. No first step can round that. */
static void time_hostile(const char *type)
{
    for (int k = 0; k < 6; k++) {
        lb_i64 n = k < 2 ? 4096 : k < 4 ? 65536 : 10000000;
        struct test_case c = dense_case("sum", type, 1, n, AS_ROWS);
        const struct type *t = c.f->in;
        struct element *line = allocate((size_t)n, sizeof *line);
        struct random r = {2};
        int reach = k % 2 ? t->emax - 1 : 20;
        for (lb_i64 i = 4; i < n; i += 2) {
            double x = draw_real(&r, -1, 1);
            line[i].x[0] = nearest(t, ldexp(x, draw_between(&r, -reach, reach)));
            line[i + 1].x[0] = line[i].x[0] ^ sign_bit(t);
        }
        line[0].x[0] = nearest(t, 1);
        line[1].x[0] = nearest(t, ldexp(1, -t->digits));
        line[2].x[0] = 1;
        shuffle_line(line, n, &r);
        put_line(&c, 0, line);
        free(line);
        race(k % 2 ? "whole range" : "40 binades", c, "a scalar loop", scalar_sum);
    }
}

static void time_growth(const char *type)
{
    for (lb_i64 n = 10000000; n <= 1000000000; n *= 10) {
        struct test_case c = dense_case("sum", type, 1, n, AS_ROWS);
        struct rusage before, after;
        getrusage(RUSAGE_SELF, &before);
        race("sum", c, NULL, NULL);
        getrusage(RUSAGE_SELF, &after);
        printf("    it touched %ld new pages\n", after.ru_minflt - before.ru_minflt);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3)
        refuse("usage: sum_bench [lengths|shapes|hostile|growth] BLAS_LIBRARY");
    setenv("OMP_NUM_THREADS", "1", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    lb_set_threads(1);
    blas = dlopen(argv[argc - 1], RTLD_NOW | RTLD_LOCAL);
    if (!blas)
        refuse("%s", dlerror());
    printf("on %s: lines x elements, and nanoseconds an element\n", lb_backend());
    static const char *const types[] = {"f32", "f64", "bf16", "cf32", "cf64"};
    for (size_t k = 0; k < LENGTH(types); k++) {
        if (k < 2 && (argc == 2 || strcmp(argv[1], "lengths") == 0))
            time_lengths(types[k]);
        if (argc == 2 || strcmp(argv[1], "shapes") == 0)
            time_shapes(types[k]);
        if (k < 2 && (argc == 2 || strcmp(argv[1], "hostile") == 0))
            time_hostile(types[k]);
        if (k < 2 && strcmp(argv[1], "growth") == 0)
            time_growth(types[k]);
    }
}
