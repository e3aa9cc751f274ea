/* The library's calls on whole tensors, whose inputs broadcast. Each checks the shapes and the
   sizes of the elements. LB_BAD_X, LB_BAD_A or LB_BAD_B means that an input's strides or address
   do not suit the library, and that a copy in C order will. */
#pragma once

#include "../loop.h"
#include "place.h"
#include "sums/arguments.h"
#include "walk.h"

/* The results come last. A device takes at most two axes, after joining those that it can. */
lb_status map_tensors(const struct place *place, const struct loop *loop, struct tensor t[]);

/* `reduced` has a bit for each axis that is reduced. The results keep all of the axes. */
lb_status reduce_tensors(const struct place *place, int operation, lb_i64 ddof, uint64_t reduced,
                         struct tensor t[ARRAYS]);

/* Stacks of matrices that are not empty. The results are row-major, and f32 for 16-bit factors. */
lb_status multiply_tensors(const struct place *place, struct tensor t[ARRAYS]);

/* The same in f32 or f64, with each entry rounded once from its exact value. A term
   whose first factor is zero is left out, and a zero result is +0. */
lb_status weigh_tensors(const struct place *place, struct tensor t[ARRAYS]);

/* A layer norm in f32 or f64 on the host, whose tensors are all in C order. */
enum { NORM_X, NORM_WEIGHT, NORM_BIAS, NORM_Y, NORM_MEANS, NORM_SCALES, NORM_ARRAYS };
lb_status normalise_tensors(const struct place *place, double epsilon,
                            const struct tensor t[NORM_ARRAYS]);

/* Gives a product's tensors as many axes as each other, and says whether their shapes agree. */
bool line_up_factors(struct tensor t[ARRAYS]);

static inline lb_reduction reduction_of(const struct walk *w, lb_reduction r)
{
    r.lines = w->line.length;
    r.n = w->element.length;
    r.x = (lb_strides){w->line.stride[X], w->element.stride[X]};
    if (!is_variance(r.operation)) /* which keeps its ddof there */
        r.y = (lb_strides){w->line.stride[Y], w->element.stride[Y]};
    r.out = (lb_strides){w->line.stride[OUT], w->element.stride[OUT]};
    return r;
}
