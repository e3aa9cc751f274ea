/* liblastbit_blas: the solves under their CBLAS and Fortran names, with 32-bit integers. */
#define TYPED "blas/typed_solves.h"
#include "blas/each_type.h"
