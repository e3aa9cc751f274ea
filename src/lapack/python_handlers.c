/* The error handlers of the Python package's library, which only it can see. Without them a bad
   argument would go to any BLAS in the process, whose handler might end it. */
#include <string.h>

#include "blas/errors.h"

void xerbla_(const char *name, const int *position, size_t length)
{
    lb_blas_print_error(name, length, *position);
}

void xerbla_64_(const char *name, const int64_t *position, size_t length)
{
    lb_blas_print_error(name, length, *position);
}

void cblas_xerbla(int position, const char *name, __attribute__((unused)) const char *format, ...)
{
    lb_blas_print_error(name, strlen(name), position);
}
