/* What a sum does with the lanes of one vector, on the CPU. No result depends on their number. */
#pragma once

#include "lanes/lanes.h"

enum { WIDTH = LANES };

TABLE lane_numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
_Static_assert(sizeof lane_numbers >= sizeof(real), "some lanes have no number");

INLINE mask leading_lanes(int count)
{
    return lt(load_real((const char *)lane_numbers), WHOLE(count));
}

INLINE mask odd_lanes(void)
{
    return has_bits(bits(load_real((const char *)lane_numbers) + POW2(FRACTION)), W(1));
}

INLINE scalar folded_lanes(real x, bool adds)
{
    scalar lanes[WIDTH];
    store_real((char *)lanes, x);
    UNROLL
    for (int half = WIDTH / 2; half; half /= 2) {
        for (int i = 0; i < half; i++) {
            scalar a = lanes[i], b = lanes[i + half];
            lanes[i] = adds ? a + b : a > b ? a : b;
        }
    }
    return lanes[0];
}

INLINE scalar sum_of_lanes(real x) { return folded_lanes(x, true); }
INLINE scalar largest_lane(real x) { return folded_lanes(x, false); }
