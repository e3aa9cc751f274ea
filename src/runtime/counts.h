/* The arithmetic of cutting work into pieces. */
#pragma once

#include <stdint.h>

#include "lanes/inline.h"

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

/* How many units it takes to hold the count. */
INLINE int64_t rounded_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }
