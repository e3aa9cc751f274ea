/* Includes the file that TYPED names once for each of BLAS's types, T. It says through CBLAS() and
   FORTRAN() what the routines are called. */
#include "blas/errors.h"
#include "blas/letters.h"

/* Their prototypes are in the BLAS headers of the program that calls them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define NAMED(prefix, letter, routine, suffix) prefix##letter##routine##suffix
#define EXPANDED(prefix, letter, routine, suffix) NAMED(prefix, letter, routine, suffix)
#define CBLAS(routine) EXPANDED(cblas_, LETTER, routine, )
#define FORTRAN(routine) EXPANDED(, LETTER, routine, _)

/* CBLAS passes a real factor by value, and a complex one by address. */
#define FACTOR T
#define VALUE(factor) (factor)

#define T float
#define LETTER s
#include TYPED
#undef T
#undef LETTER

#define T double
#define LETTER d
#include TYPED
#undef T
#undef LETTER

#undef FACTOR
#undef VALUE
#define FACTOR const T *
#define VALUE(factor) (*(factor))

#define T lb_cf32
#define LETTER c
#include TYPED
#undef T
#undef LETTER

#define T lb_cf64
#define LETTER z
#include TYPED
