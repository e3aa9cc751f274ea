/* The floating-point exceptions that a loop's results deserve. The arrays are a loop's inputs and
   then its outputs, and each is contiguous. */
#pragma once

#include "loop.h"

/* Set during a call whose caller ignores underflow. The loops then do not look for it, which would
   cost time wherever a result is zero. */
extern _Thread_local bool underflow_is_ignored;

/* Returns `flags` with the FE_ flags of these n results added. */
int add_true_flags(int flags, const struct loop *loop, size_t n, char *const arrays[]);

/* Whether result i, which is tiny and has finite arguments, is what the loop's formula gives
   without rounding. A loop that names no formula has no such results. */
bool matches_formula(const struct loop *loop, char *const arrays[], size_t i);
