/* BLAS's way of reporting a bad argument. */
#pragma once

#include <lastbit/lastbit.h>

enum routine { TRSV, TPSV, TBSV, TRSM };

/* Each reports the argument that a status names, and does nothing on success. `name` is the
   caller's own symbol, such as "cblas_dtrsv" for the first and "dtrsv_" for the second. */
void report_to_cblas(const char *name, enum routine routine, lb_status status);
void report_to_fortran(const char *name, enum routine routine, lb_status status);
