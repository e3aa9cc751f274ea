/* BLAS's way of reporting a bad argument. */
#pragma once

#include <lastbit/lastbit.h>

enum routine { TRSV, TPSV, TBSV, TRSM, GEMM, GEMV, POTRF };

/* Each reports the argument that a status names, and does nothing on success. `name` is the
   caller's own symbol, such as "cblas_dtrsv" for the first and "dtrsv_" for the second. The second
   returns the argument's position. */
void report_to_cblas(const char *name, enum routine routine, lb_status status);
int report_to_fortran(const char *name, enum routine routine, lb_status status);
