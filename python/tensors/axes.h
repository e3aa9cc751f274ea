/* Finds the lines of a reduction, or the runs of an elementwise call, without copying. */
#pragma once

#include "operations/walk.h"
#include "tensor.h"

/* The tensors have the same axes, and `reduced` has a bit for some. Joins those into `element`, and
   leaves the rest as the walk's others. Returns false if they do not make one run of memory. */
bool split_axes(const struct tensor t[], int count, uint64_t reduced, struct shared_axis *element,
                struct walk *w);

/* For tensors that broadcast to the last. The walk's line is the run of elements. */
void plan_runs(const struct tensor t[], int count, struct walk *w);

/* Where the part of tensor k in one of a walk's calls starts, from place `first` of its line on. */
static inline char *start_of_call(const struct walk *w, const struct tensor t[], int k,
                                  int64_t call, int64_t first)
{
    return t[k].data + (index_of_call(w, k, call) + first * w->line.stride[k]) * t[k].size;
}
