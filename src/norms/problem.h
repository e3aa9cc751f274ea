/* What the CPU and the devices' plans make of a norm's problem. */
#pragma once

#include "operations/problem.h"

/* The RMS norm has some of the layer norm's operands. */
static inline struct layer_norm as_layer_norm(const struct problem *p)
{
    const struct rms_norm *r = &p->rms_norm;
    return p->operation == LB_LAYER_NORM ? p->layer_norm
                                         : (struct layer_norm){r->count,  .n = r->n,
                                                               .x = r->x, .weight = r->weight,
                                                               .y = r->y, .epsilon = r->epsilon};
}

/* The `share` of formulas.h, in f64. It needs the default floating-point mode. */
static inline double share_of_squares(bool is_centred, double n)
{
    return is_centred && n > 0 ? 1 / n : 1;
}
