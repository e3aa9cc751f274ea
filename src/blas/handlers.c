/* The error handlers of libblas.so.3, which a program may replace. As OpenBLAS's do, they print a
   line and return. */
#include <string.h>

#include <lastbit/types.h>

#include "blas/errors.h"

LB_API void xerbla_(const char *name, const int *position, size_t length)
{
    lb_blas_print_error(name, length, *position);
}

/* The program may have an xerbla_ of its own, and no cblas_xerbla. */
LB_API void cblas_xerbla(int position, const char *name, __attribute__((unused)) const char *format,
                         ...)
{
    const size_t prefix = strlen("cblas_");
    if (strncmp(name, "cblas_", prefix) == 0)
        lb_blas_xerbla(CBLAS, name + prefix, strlen(name) - prefix, position - 1);
    else
        lb_blas_print_error(name, strlen(name), position);
}
