/* Levels 1 and 2 of the BLAS beside other libraries, interleaved in one run on one thread.

   usage: blas_bench [ROUTINE] LIBRARY...

   Every call is Fortran's, with increments of 1. The arrays start at cache lines. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "numbers/random.h"
#include "peers.h"

static const struct type *const types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};

/* Each letter of a signature is an argument: a size (n), an increment (1), an array (a, x, y), a
   small factor (e), 1 or -1 (o, m), a cosine or sine (c, s), or an option (a capital). */
static const struct routine {
    const char *name, *real, *complex_name, *signature;
} routines[] = {{"axpy", "%caxpy_", "%caxpy_", "nex1y1"},
                {"scal", "%cscal_", "%cscal_", "nmx1"},
                {"swap", "%cswap_", "%cswap_", "nx1y1"},
                {"rot", "%crot_", NULL, "nx1y1cs"},
                {"iamax", "i%camax_", "i%camax_", "nx1"},
                {"dot", "%cdot_", "%cdotc_", "nx1y1"},
                {"nrm2", "%cnrm2_", NULL, "nx1"},
                {"asum", "%casum_", NULL, "nx1"},
                {"ger", "%cger_", "%cgerc_", "nnex1y1an"},
                {"symv", "%csymv_", "%chemv_", "Lneanx1oy1"},
                {"symv", "%csymv_", "%chemv_", "Uneanx1oy1"},
                {"syr2", "%csyr2_", "%cher2_", "Lnex1y1an"},
                {"trmv", "%ctrmv_", "%ctrmv_", "UNUnanx1"},
                {"trmv", "%ctrmv_", "%ctrmv_", "LTUnanx1"}};

typedef void fortran_routine(void *, void *, void *, void *, void *, void *, void *, void *, void *,
                             void *);

struct problem {
    void *arguments[10];
    fortran_routine *routines[1 + MOST_PEERS];
};

static void call(int library, const void *problem)
{
    void *const *a = ((const struct problem *)problem)->arguments;
    ((const struct problem *)problem)
        ->routines[library](a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
}

static void *random_array(const struct type *t, size_t count, double size)
{
    static struct random r = {1};
    char *array = allocate(count, bytes_in(t));
    for (size_t i = 0; i < count * (size_t)t->parts; i++)
        set_part(t, array, i, nearest(t, draw_real(&r, -size, size)));
    return array;
}

static void *factor(const struct type *t, double value)
{
    void *number = allocate(1, bytes_in(t));
    set_part(t, number, 0, nearest(t, value));
    return number;
}

/* The matrix is small enough that repeating a call leaves the numbers ordinary. */
static void *argument(char letter, const struct type *t, int n)
{
    switch (letter) {
    case 'n':
    case '1':
        return factor(&type_i32, letter == 'n' ? n : 1);
    case 'a':
        return random_array(t, (size_t)n * (size_t)n, 1e-9);
    case 'x':
    case 'y':
        return random_array(t, (size_t)n, 1);
    case 'e':
        return factor(t, 1e-6);
    case 'o':
    case 'm':
        return factor(t, letter == 'o' ? 1 : -1);
    case 'c':
    case 's':
        return factor(t, letter == 'c' ? 0.6 : 0.8);
    default:
        return memcpy(allocate(1, 1), &letter, 1);
    }
}

static void compare(void *ours, const struct routine *r, const struct type *t, int n)
{
    char name[16];
    snprintf(name, sizeof name, t->parts == 1 ? r->real : r->complex_name, letter_of(t));
    struct problem p = {.routines = {(fortran_routine *)dlsym(ours, name)}};
    for (int peer = 1; peer <= peer_count; peer++)
        if (!(p.routines[peer] = (fortran_routine *)routine_of(peer, "%s", name)))
            refuse("peer %d has no %s", peer, name);
    for (int i = 0; r->signature[i]; i++)
        p.arguments[i] = argument(r->signature[i], t, n);

    double seconds[1 + MOST_PEERS];
    take_turns(call, &p, 1 + peer_count, seconds);
    printf("%-7.*s %-3.*s %8d", (int)strlen(name) - 1, name, (int)strspn(r->signature, "LUNT"),
           r->signature, n);
    for (int i = 0; i <= peer_count; i++)
        printf(" %10.0f", seconds[i] * 1e9);
    printf(" %6.2fx\n", best_peer(seconds) / seconds[0]);
    fflush(stdout);
    for (size_t i = 0; i < LENGTH(p.arguments); i++)
        free(p.arguments[i]);
}

int main(int argc, char **argv)
{
    static const int lengths[] = {32, 1024, 32768, 1048576}, orders[] = {32, 200, 1000, 1024};
    const char *parts[LENGTH(routines) + 1] = {0};
    for (size_t i = 0; i < LENGTH(routines); i++)
        parts[i] = routines[i].name;
    void *ours = dlopen(OUR_BLAS, RTLD_NOW | RTLD_LOCAL); /* so that no peer's calls reach it */
    if (!ours)
        refuse("%s", dlerror());
    printf("on %s: nanoseconds, then how many times faster than the best peer\n\n%20s",
           lb_backend(), "n");
    load_peers(argc, argv, parts);
    for (const struct routine *r = routines; r < routines + LENGTH(routines); r++)
        for (size_t k = 0; runs(r->name) && k < (r->complex_name ? 4 : 2); k++)
            for (size_t i = 0; i < LENGTH(lengths); i++)
                compare(ours, r, types[k], strchr(r->signature, 'a') ? orders[i] : lengths[i]);
}
