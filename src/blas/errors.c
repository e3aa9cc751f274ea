/* A bad argument goes to a handler of the program's or of its BLAS's. liblastbit_blas defines none,
   since where it is preloaded that would take over the errors of every other BLAS and LAPACK
   routine. Only libblas.so.3 has them, from handlers.c.

   A bad size in a CBLAS call reaches xerbla_ in Netlib's BLAS, OpenBLAS and BLIS alike, and a
   program may have replaced that handler in order to recover. All three also export a cblas_xerbla
   that ends the process, although OpenBLAS never calls its own. So a CBLAS error goes to
   cblas_xerbla only if the program has defined it, or if there is no xerbla_. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT

#include "blas/errors.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <lastbit/types.h>

#define OPTIONAL __attribute__((weak, visibility("default")))

OPTIONAL void xerbla_(char *name, const int *position, size_t length);
OPTIONAL void xerbla_64_(char *name, const int64_t *position, size_t length);
OPTIONAL void cblas_xerbla(int position, const char *name, const char *format, ...);

/* Netlib's CBLAS has these, and shares ours if both are loaded. While the first is set, its
   cblas_xerbla exchanges the positions of m and n. While the second is set, its xerbla_ passes the
   error on to cblas_xerbla. */
OPTIONAL int RowMajorStrg, CBLAS_CallFromC;

void lb_blas_print_error(const char *name, size_t length, int64_t position)
{
    int shown = 0; /* a caller in C may end the name with a null, and leave out its length */
    while (shown < LONGEST_NAME && (size_t)shown < length && name[shown] && name[shown] != ' ')
        shown++;
    fprintf(stderr, "lastbit: argument %lld of %.*s has an illegal value\n", (long long)position,
            shown, name);
}

static bool has_wide_handler(int caller)
{
    return (caller == FORTRAN_64 || caller == CBLAS_64) && xerbla_64_;
}

/* A handler gets a name in capitals, of six characters or more. OpenBLAS's ignores the length and
   reads up to a null, and BLIS's writes to the name, so it gets a copy. */
void lb_blas_xerbla(int caller, const char *name, size_t length, int position)
{
    char copy[LONGEST_NAME + 1] = "      ";
    for (size_t i = 0; i < length && i < LONGEST_NAME; i++)
        copy[i] = (char)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
    if (has_wide_handler(caller))
        xerbla_64_(copy, &(int64_t){position}, strlen(copy));
    else if (xerbla_)
        xerbla_(copy, &position, strlen(copy));
    else
        lb_blas_print_error(copy, strlen(copy), position);
}

/* The program comes before this library in the search for a symbol, and its BLAS comes after. */
static bool wants_cblas_xerbla(void)
{
    return cblas_xerbla && (!xerbla_ || (void *)cblas_xerbla != dlsym(RTLD_NEXT, "cblas_xerbla"));
}

int lb_blas_report(int caller, const char *routine, int position)
{
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "cblas_%s", routine);
    if (caller == FORTRAN || caller == FORTRAN_64 || has_wide_handler(caller)) {
        lb_blas_xerbla(caller, routine, strlen(routine), position - 1);
        return position - 1;
    }
    RowMajorStrg = 0;
    if (wants_cblas_xerbla()) {
        cblas_xerbla(position, name, "");
    } else if (xerbla_) {
        CBLAS_CallFromC = 1;
        lb_blas_xerbla(caller, routine, strlen(routine), position - 1);
        CBLAS_CallFromC = 0;
    } else {
        lb_blas_print_error(name, strlen(name), position);
    }
    return position - 1;
}
