/* BLAS's two routines that have no type. */
#include <lastbit/types.h>

#include "blas/errors.h"

static int capital(char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }

/* Whether two characters are the same but for their case. */
LB_API int lsame_(const char *a, const char *b) { return capital(*a) == capital(*b); }
LB_API int64_t lsame_64_(const char *a, const char *b) { return capital(*a) == capital(*b); }

/* xerbla for languages that cannot pass a Fortran string. */
LB_API void xerbla_array_(const char *name, const int *length, const int *position)
{
    lb_blas_xerbla(FORTRAN, name, *length > 0 ? (size_t)*length : 0, *position);
}

LB_API void xerbla_array_64_(const char *name, const int64_t *length, const int64_t *position)
{
    lb_blas_xerbla(FORTRAN_64, name, *length > 0 ? (size_t)*length : 0, (int)*position);
}
