/* The CPU's kernels for convolutions, of which there is a pair for each precision and build. Each
   runs on one thread, in the default floating-point mode. */
#pragma once

#include "convolution/phases.h"
#include "runtime/platform.h"

struct range {
    int64_t first, end;
};

/* Some results of one phase. */
struct part {
    const struct convolution *problem;
    const lb_convolution *shape;
    struct range members, rows, columns;
};

typedef lb_status convolver(const struct part *p);

struct convolvers {
    int64_t rows, lanes; /* of the microkernel's tile */
    convolver *unfolded; /* takes any part */
    /* This takes whole members, with a group in each lane. It copies their images with the padding
       that the windows reach. */
    convolver *depthwise;
};

/* The coordinates that the windows reach along an axis, if there are any terms. */
static inline struct range reach_of(const lb_convolution *s, int axis)
{
    const int64_t by_taps = (s->terms.length[axis + 1] - 1) * s->terms.move[axis];
    const int64_t by_places = (s->places.length[axis + 1] - 1) * s->places.move[axis];
    return (struct range){s->origin[axis] + least(by_taps, 0),
                          s->origin[axis] + most(by_taps, 0) + by_places + 1};
}

/* A grid's points come in lines of so many, which are evenly spaced. */
struct spacing {
    int64_t length, step;
};

static inline struct spacing spacing_of(const lb_grid *g)
{
    struct spacing line = {1, 1};
    for (int i = 3; i >= 0; i--) {
        if (line.length == 1 && g->length[i] > 1)
            line.step = g->step[i];
        if (g->length[i] > 1 && g->step[i] != line.length * line.step)
            break;
        line.length *= g->length[i];
    }
    return line;
}
