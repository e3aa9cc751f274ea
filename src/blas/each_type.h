/* Includes the file that EACH_TYPE names once for each of BLAS's types. There T is the type, R is
   that of its PARTS parts, TYPE is its LB_TYPE_ number, and BLAS(gemm) is lb_blas_gemm_f32 or the
   like. tools/generator/blas says what those functions take, and gives them BLAS's names.

   A part has so many BITS. TYPED(name) is a name with T's suffix, and REAL(name) one with R's. */
#include <lastbit/lastbit.h>

#include "blas/routines.h"

#define WITH_SUFFIX_(name, suffix) name##_##suffix
#define WITH_SUFFIX(name, suffix) WITH_SUFFIX_(name, suffix)
#define TYPED(name) WITH_SUFFIX(name, SUFFIX)
#define BLAS(routine) TYPED(lb_blas_##routine)
#define REAL(name) WITH_SUFFIX(name, TYPED(PART_OF))
#define BITS REAL(BITS_OF)
#define ABS REAL(ABS_OF)
#define T TYPED(blas)
#define R REAL(blas)
#define TYPE TYPED(TYPE_OF)

typedef float blas_f32;
typedef double blas_f64;
typedef lb_cf32 blas_cf32;
typedef lb_cf64 blas_cf64;
#define TYPE_OF_f32 LB_TYPE_F32
#define TYPE_OF_f64 LB_TYPE_F64
#define TYPE_OF_cf32 LB_TYPE_CF32
#define TYPE_OF_cf64 LB_TYPE_CF64
#define PART_OF_f32 f32
#define PART_OF_f64 f64
#define PART_OF_cf32 f32
#define PART_OF_cf64 f64
#define BITS_OF_f32 32
#define BITS_OF_f64 64
#define ABS_OF_f32 __builtin_fabsf
#define ABS_OF_f64 __builtin_fabs

#define PARTS 1
#define SUFFIX f32
#include EACH_TYPE
#undef SUFFIX
#define SUFFIX f64
#include EACH_TYPE
#undef SUFFIX
#undef PARTS

#define PARTS 2
#define SUFFIX cf32
#include EACH_TYPE
#undef SUFFIX
#define SUFFIX cf64
#include EACH_TYPE
