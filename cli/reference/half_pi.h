/* The floats that come closest to multiples of pi/2, where argument reduction cancels most. */
#pragma once

#include "numbers/types.h"

/* One for each binade from 2 up: emax of them, in memory that the caller frees. */
uint64_t *nearest_to_half_pi_multiples(const struct type *t);
