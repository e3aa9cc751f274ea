/* The kernel of a sparse product, which each build has. */
#pragma once

#include "scatters/segments.h"

/* Rows of neighbouring numbers, in f64 for that type and in f32 for the others. Row i starts
   `pitch` i bytes on. Those that are listed have one for each term, or for each segment, in turn.
 */
struct panel {
    char *at;
    lb_i64 pitch;
    bool is_listed;
};

struct segment_job {
    const struct segments *segments;
    struct panel x, y;
    lb_i64 columns;
    int type; /* to which the results are rounded */
    bool accumulates;
};

typedef void segment_sums(const struct segment_job *job);
