/* All n roots of unity, from a table of the first octant, while a plan is made. */
#pragma once

#include "lanes/packs.h"

#include "fft/roots.h"
#include "runtime/counts.h"
#include "runtime/platform.h"

struct circle {
    lb_i64 n;
    int shift; /* every place in the octant is a multiple of 2^shift */
    entry *points;
};

/* Its points are null if there is no room. The caller frees them. */
static struct circle new_circle(lb_i64 n)
{
    const int shift = n % 4 == 0 ? 3 : n % 2 == 0 ? 2 : 1;
    const lb_i64 count = rounded_up((n >> shift) + 1, LANE_COUNT) * LANE_COUNT;
    entry *points = allocate_bytes((double)count * sizeof *points);
    for (lb_i64 i = 0; points && i < count; i += LANE_COUNT) {
        by_lane a;
        for (int lane = 0; lane < LANE_COUNT; lane++)
            a.each[lane] = (unsigned_scalar)least((i + lane) << shift, n);
        const cplx point = octant_point(a.together, (unsigned)n);
        store_parts((char *)(points + i), part_order(point.re), part_order(point.im));
    }
    return (struct circle){n, shift, points};
}

/* e^(-2 pi i k / n), for k < n. */
static entry root_on(const struct circle *c, lb_i64 k)
{
    const octant_place at = place_of_root(k, c->n);
    return first_entry(root_from(at.eighth, spread(c->points + (at.a >> c->shift))));
}
