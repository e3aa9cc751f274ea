/* BLAS's way of reporting a bad argument. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The interface by which a routine was called. */
enum { FORTRAN, CBLAS, FORTRAN_64, CBLAS_64 };

/* LAPACK cuts a routine's name at this length. */
enum { LONGEST_NAME = 32 };

/* Reports an argument of a routine such as "dtrsv" by its position in the CBLAS call, from 1.
   Returns its position in the Fortran call, which has no layout. */
__attribute__((cold)) int lb_blas_report(int caller, const char *routine, int position);

/* The same with xerbla's own arguments: a name such as "DTRSV " that needs no null, and the
   position in the Fortran call. */
void lb_blas_xerbla(int caller, const char *name, size_t length, int position);

/* What is done when there is no handler. */
void lb_blas_print_error(const char *name, size_t length, int64_t position);
