/* <complex.h>, whose CMPLX glibc hides from Clang. */
#pragma once

#include <complex.h>

static inline double complex complex_of(double re, double im) { return __builtin_complex(re, im); }
