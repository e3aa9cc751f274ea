/* rotg and rotmg, which make the rotations that rot and rotm apply. */
#include <math.h>

#include "runtime/fp_mode.h"

#include "lanes/inline.h"

#define EACH_TYPE "blas/rotations.h"
#include "blas/each_type.h"
