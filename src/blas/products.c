/* liblastbit_linalg: the products and Cholesky under their CBLAS and Fortran names, with 32-bit
   integers. */

/* LAPACKE's value of `info` when there is no memory for a workspace. */
enum { NO_WORKSPACE = -1010 };

#define TYPED "blas/typed_products.h"
#include "blas/each_type.h"
