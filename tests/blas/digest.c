/* Prints one hash for each routine of levels 1 and 2 that has kernels of its own. It covers the
   four types, the options, a few sizes and two increments. The program needs nothing but a BLAS. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void subroutine(void *, void *, void *, void *, void *, void *, void *, void *, void *,
                        void *, void *, void *, void *);

#define ROUTINES(X)                                       \
    X(saxpy, daxpy, caxpy, zaxpy, "nfaiai")               \
    X(sscal, dscal, cscal, zscal, "nfai")                 \
    X(srot, drot, csrot, zdrot, "naiaiff")                \
    X(srotg, drotg, crotg, zrotg, "ffff")                 \
    X(sdotsub, ddotsub, cdotcsub, zdotcsub, "naiaif")     \
    X(snrm2sub, dnrm2sub, scnrm2sub, dznrm2sub, "naif")   \
    X(sasumsub, dasumsub, scasumsub, dzasumsub, "naif")   \
    X(isamaxsub, idamaxsub, icamaxsub, izamaxsub, "naif") \
    X(sgbmv, dgbmv, cgbmv, zgbmv, "TnnkkfMnaifai")        \
    X(ssymv, dsymv, chemv, zhemv, "UnfMnaifai")           \
    X(sspmv, dspmv, chpmv, zhpmv, "UnfMaifai")            \
    X(strmv, dtrmv, ctrmv, ztrmv, "UTDnMnai")             \
    X(sger, dger, cgerc, zgerc, "nnfaiaiMn")              \
    X(ssyr, dsyr, cher, zher, "UnfaiMn")                  \
    X(ssyr2, dsyr2, cher2, zher2, "UnfaiaiMn")

#define DECLARE(s, d, c, z, signature) subroutine s##_, d##_, c##_, z##_;
#define ROW(s, d, c, z, signature) {#d, {s##_, d##_, c##_, z##_}, signature},

ROUTINES(DECLARE)

/* A letter of a signature is a size (n), a band's width (k), an increment (i), a number (f), a
   vector (a), a matrix (M), or uplo, trans or diag. */
static const struct routine {
    const char *name;
    subroutine *forms[4];
    const char *signature;
} routines[] = {ROUTINES(ROW)};

static uint64_t state, hash;

/* Numbers below 1 in size, with every digit of an f32 or an f64 in use. */
static void *draw(size_t count, int wide)
{
    void *array = malloc(count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const double x = (double)((int64_t)state >> 11) * 0x1p-52;
        wide ? (void)(((double *)array)[i] = x) : (void)(((float *)array)[i] = (float)x);
    }
    return array;
}

static void try(const struct routine *r, int type, int n, int variant)
{
    int increment = variant % 3 ? 1 : -2, width = 1;
    void *a[13] = {0};
    size_t counts[13] = {0};
    for (int i = 0; r->signature[i]; i++) {
        const char c = r->signature[i];
        counts[i] = (size_t)(c == 'f' ? 1 : c == 'a' ? 2 * n : c == 'M' ? n * n : 0) << type / 2;
        a[i] = counts[i]  ? draw(counts[i], type % 2)
               : c == 'n' ? (void *)&n
               : c == 'k' ? (void *)&width
               : c == 'i' ? (void *)&increment
               : c == 'U' ? (void *)&"UL"[variant % 2]
               : c == 'T' ? (void *)&"NC"[variant / 2]
                          : (void *)&"NU"[n % 2];
    }
    r->forms[type](a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
    for (int i = 0; i < 13; i++) {
        for (size_t k = 0; k < counts[i] << type % 2; k++) {
            uint32_t word = 0;
            memcpy(&word, (char *)a[i] + k * sizeof word, sizeof word);
            hash = (hash ^ hash >> 32 ^ word) * 0x100000001b3U;
        }
        if (counts[i])
            free(a[i]);
    }
}

int main(void)
{
    static const int sizes[] = {3, 22, 149};
    for (const struct routine *r = routines; r < routines + sizeof routines / sizeof *r; r++) {
        state = hash = 0;
        for (int i = 0; i < 4 * 3 * 4; i++)
            try(r, i % 4, sizes[i / 4 % 3], i / 12);
        printf("%s %016llx\n", r->name, (unsigned long long)hash);
    }
    return 0;
}
