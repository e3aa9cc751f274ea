/* Level 3 of the BLAS, and LAPACK, beside other libraries that have both. They are interleaved in
   one run on one thread.

   usage: lapack_bench [level3|small|large] LIBRARY...

   Ours is liblastbit_linalg. It is loaded as the others are, so that none can call another. Each
   timed call of LAPACK or trmm includes copying the matrix into place. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "numbers/random.h"
#include "peers.h"

/* Fortran passes everything by address, and then the length of each option. */
typedef void fortran(const void *first, ...);
#define OPTION ((size_t)1)

/* The matrices are n by n. `original` is never changed. */
struct problem {
    const struct type *t;
    const char *options;
    int n, room;
    char *original, *a, *b, *c, *values, *work;
    int *integers;
    void (*call)(fortran *routine, const struct problem *p, int *info);
    fortran *routines[1 + MOST_PEERS];
};

static void renew(const struct problem *p)
{
    memcpy(p->a, p->original, (size_t)p->n * (size_t)p->n * bytes_in(p->t));
}

#define CALL(name) \
    static void name(fortran *f, const struct problem *p, __attribute__((unused)) int *info)
#define MATRIX(x) p->x, &p->n

CALL(syrk)
{
    f(p->options, p->options + 1, &p->n, &p->n, unity(p->t), MATRIX(a), unity(p->t), MATRIX(c),
      OPTION, OPTION);
}

CALL(symm_or_syr2k)
{
    f(p->options, p->options + 1, &p->n, &p->n, unity(p->t), MATRIX(a), MATRIX(b), unity(p->t),
      MATRIX(c), OPTION, OPTION);
}

CALL(trmm)
{
    renew(p);
    f(p->options, p->options + 1, "N", "N", &p->n, &p->n, unity(p->t), MATRIX(b), MATRIX(a), OPTION,
      OPTION, OPTION, OPTION);
}

CALL(getrf)
{
    renew(p);
    f(&p->n, &p->n, MATRIX(a), p->integers, info);
}

CALL(geqrf)
{
    renew(p);
    f(&p->n, &p->n, MATRIX(a), p->values, p->work, &p->room, info);
}

CALL(syevd)
{
    renew(p);
    f(p->options, p->options + 1, &p->n, MATRIX(a), p->values, p->work, &p->room, p->integers,
      &(int){8 * p->n}, info, OPTION, OPTION);
}

CALL(gesdd)
{
    renew(p);
    f(p->options, &p->n, &p->n, MATRIX(a), p->values, MATRIX(b), MATRIX(c), p->work, &p->room,
      p->integers, info, OPTION);
}

struct row {
    const char *name, *options;
    void (*call)(fortran *routine, const struct problem *p, int *info);
};

static void run(int library, const void *problem)
{
    const struct problem *p = problem;
    int info = 0;
    p->call(p->routines[library], p, &info);
    if (info)
        refuse("library %d gave info = %d", library, info);
}

static void compare(void *ours, const struct type *t, struct row row, int n)
{
    struct problem p = {t, row.options, n, .room = 5 * n * n + 200 * n + 8192, .call = row.call};
    struct random r = {1};
    char **const arrays[] = {&p.original, &p.a, &p.b, &p.c};
    for (size_t i = 0; i < LENGTH(arrays); i++)
        *arrays[i] = random_entries(t, (size_t)n * (size_t)n, -1, &r);
    p.values = allocate((size_t)n, bytes_in(t));
    p.work = allocate((size_t)p.room, bytes_in(t));
    p.integers = allocate(8 * (size_t)n, sizeof(int));
    char name[16];
    (void)snprintf(name, sizeof name, "%c%s_", letter_of(t), row.name);
    for (int i = 0; i <= peer_count; i++)
        if (!(p.routines[i] = (fortran *)(i ? routine_of(i, "%s", name) : dlsym(ours, name))))
            refuse("library %d has no %s", i, name);
    double seconds[1 + MOST_PEERS];
    take_turns(run, &p, 1 + peer_count, seconds);
    printf("%-5s %-4s %-2s %5d", row.name, t->name, row.options, n);
    for (int i = 0; i <= peer_count; i++)
        printf(" %10.1f", seconds[i] * 1e6);
    printf(" %6.2fx\n", best_peer(seconds) / seconds[0]);
    fflush(stdout);
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(*arrays[i]);
    free(p.values);
    free(p.work);
    free(p.integers);
}

int main(int argc, char **argv)
{
    static const char *const parts[] = {"level3", "small", "large", NULL};
    static const struct type *const types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};
    static const struct row level3[] = {{"syrk", "LN", syrk},
                                        {"syrk", "UT", syrk},
                                        {"syr2k", "LN", symm_or_syr2k},
                                        {"symm", "LL", symm_or_syr2k},
                                        {"symm", "RU", symm_or_syr2k},
                                        {"trmm", "LL", trmm},
                                        {"trmm", "RL", trmm}};
    static const struct row lapack[] = {
        {"getrf", "", getrf}, {"geqrf", "", geqrf}, {"syevd", "VL", syevd}, {"gesdd", "S", gesdd}};
    void *ours = dlopen(OUR_LAPACK, RTLD_NOW | RTLD_LOCAL);
    if (!ours)
        refuse("%s", dlerror());
    printf("on %s: microseconds, then how many times faster than the best peer\n"
           "the letters are the first options of the Fortran call\n\n%19s",
           lb_backend(), "n");
    load_peers(argc, argv, parts);
    for (int peer = 1; peer <= peer_count; peer++) {
        const char *(*kernels)(void) =
            (const char *(*)(void))routine_of(peer, "openblas_get_corename");
        if (kernels)
            printf("(OpenBLAS has its %s kernels)\n", kernels());
    }
    for (size_t i = 0; runs("level3") && i < LENGTH(types) * LENGTH(level3); i++)
        compare(ours, types[i / LENGTH(level3)], level3[i % LENGTH(level3)], 1024);
    for (size_t i = 0; runs("small") && i < LENGTH(lapack); i++)
        compare(ours, &type_f64, lapack[i], 32);
    for (size_t i = 0; runs("large") && i < LENGTH(lapack); i++)
        compare(ours, &type_f64, lapack[i], 1000);
}
