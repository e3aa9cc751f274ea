/* The mask for the end of an array on the CPU. */
#pragma once

#include "lanes/lanes.h"

TABLE lane_numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
_Static_assert(sizeof lane_numbers >= sizeof(real), "some lanes have no number");

INLINE mask leading_lanes(int count)
{
    return lt(load_real((const char *)lane_numbers), WHOLE(count));
}
