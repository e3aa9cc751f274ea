/* Where an accumulator's fields start, in bytes. docs/sums.md says what they hold. */
#pragma once

#include <stdbool.h>

#include <lastbit/accumulator.h>

enum { AT_VERSION = 4, AT_BITS = 5, AT_SEEN = 6, AT_SPARE = 7, AT_TERMS = 8, AT_DIGITS = 16 };

static inline size_t size_of_accumulator(bool wide)
{
    return wide ? sizeof(lb_accumulator_f64) : sizeof(lb_accumulator_f32);
}
