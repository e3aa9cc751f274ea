/* The solves under their CBLAS and Fortran names, with 32-bit integers. */
#include "blas/errors.h"

/* Their prototypes are in the BLAS headers of the program that calls them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

/* Only the first letter of a Fortran option counts, in either case. `letters` are in the order of
   the option's values, and any other letter gives 0, which no option accepts. */
static int option(const char *text, const char *letters, int first_value)
{
    for (int i = 0; letters[i]; i++)
        if ((*text | 0x20) == letters[i])
            return first_value + i;
    return 0;
}

static int side_of(const char *text) { return option(text, "lr", LB_LEFT); }
static int uplo_of(const char *text) { return option(text, "ul", LB_UPPER); }
static int diag_of(const char *text) { return option(text, "nu", LB_NON_UNIT); }

/* 'R' is OpenBLAS's letter for conjugating without transposing. */
static int trans_of(const char *text) { return option(text, "ntcr", LB_NO_TRANS); }

#define T float
#define CBLAS(routine) cblas_s##routine
#define FORTRAN(routine) s##routine##_
#include "blas/typed_routines.h"

#define T double
#define CBLAS(routine) cblas_d##routine
#define FORTRAN(routine) d##routine##_
#include "blas/typed_routines.h"

#define COMPLEX

#define T lb_cf32
#define CBLAS(routine) cblas_c##routine
#define FORTRAN(routine) c##routine##_
#include "blas/typed_routines.h"

#define T lb_cf64
#define CBLAS(routine) cblas_z##routine
#define FORTRAN(routine) z##routine##_
#include "blas/typed_routines.h"
