/* The arithmetic of cutting work into pieces. */
#pragma once

#include <stdint.h>

#include "lanes/inline.h"

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

/* How many units it takes to hold the count. */
INLINE int64_t rounded_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }

/* Cuts `total` things into `parts`, at multiples of `unit`, and returns where part i begins. */
INLINE int64_t start_of_part(int64_t total, int64_t unit, int64_t i, int64_t parts)
{
    int64_t units = rounded_up(total, unit);
    return least((units / parts * i + units % parts * i / parts) * unit, total);
}
