/* A reduction whose terms lie along two axes that do not make one run of memory. */
#pragma once

#include <lastbit/reduction.h>

/* Each line has its n terms in each of `count` layers, which are so many elements apart. */
struct layers {
    lb_i64 count, x, y;
};

/* lb_reduce with at least one layer. Cumulative sums and the softmax family take only one. It is
   for the Python module alone. */
LB_API lb_status lb_reduce_layers_(const lb_reduction *reduction, const struct layers *layers,
                                   const void *x, const void *y, void *out);
