/* Includes the file that EACH_TYPE names once for each of BLAS's types. There T is the type, R is
   that of its PARTS parts, TYPE is its LB_TYPE_ number, and BLAS(gemm) is lb_blas_gemm_f32 or the
   like. tools/generator/blas says what those functions take, and gives them BLAS's names. */
#include <lastbit/lastbit.h>

#include "blas/routines.h"

#define WITH_SUFFIX_(name, suffix) name##_##suffix
#define WITH_SUFFIX(name, suffix) WITH_SUFFIX_(name, suffix)
#define TYPED(name) WITH_SUFFIX(name, SUFFIX)
#define BLAS(routine) TYPED(lb_blas_##routine)
#define T TYPED(blas)
#define R TYPED(part_of)
#define TYPE TYPED(TYPE_OF)

typedef float blas_f32, part_of_f32, part_of_cf32;
typedef double blas_f64, part_of_f64, part_of_cf64;
typedef lb_cf32 blas_cf32;
typedef lb_cf64 blas_cf64;
#define TYPE_OF_f32 LB_TYPE_F32
#define TYPE_OF_f64 LB_TYPE_F64
#define TYPE_OF_cf32 LB_TYPE_CF32
#define TYPE_OF_cf64 LB_TYPE_CF64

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
