/* Tells the factors 0 and 1 from the rest, since BLAS gives them meanings of their own. */
#pragma once

#include <stdint.h>
#include <string.h>

enum scaling { BY_ONE, BY_FACTOR, BY_ZERO };

enum { SIZE_f32 = 4, SIZE_f64 = 8, SIZE_cf32 = 8, SIZE_cf64 = 16 };
enum { PART_f32 = 4, PART_f64 = 8, PART_cf32 = 4, PART_cf64 = 8 };

/* This looks at the bits, since the caller's floating-point mode may read a subnormal as zero. */
static inline enum scaling scaling_by(const void *factor, size_t size, size_t part_size)
{
    uint32_t narrow[2] = {0};
    uint64_t wide[2] = {0};
    memcpy(part_size == 4 ? (void *)narrow : wide, factor, size);
    if (narrow[1] << 1 || wide[1] << 1)
        return BY_FACTOR;
    if (narrow[0] == 0x3f800000 || wide[0] == 0x3ff0000000000000)
        return BY_ONE;
    return narrow[0] << 1 || wide[0] << 1 ? BY_FACTOR : BY_ZERO;
}
