/* Goes through the axes that some tensors share, in as few calls as their strides allow. */
#pragma once

#include <stdlib.h>

#include <lastbit/request.h>

#include "lanes/inline.h"

/* The strides are in elements, and are 0 past the last tensor. */
struct shared_axis {
    lb_i64 length, stride[LB_MAX_OPERANDS];
};

/* A call takes `line`, and a loop goes over the others. */
struct walk {
    struct shared_axis line, others[LB_MAX_AXES];
    int other_count;
};

/* Whether two axes make one run of memory in every tensor. */
static inline int continues(const struct shared_axis *inner, const struct shared_axis *outer)
{
    for (int k = 0; k < LB_MAX_OPERANDS; k++)
        if (outer->stride[k] != inner->stride[k] * inner->length)
            return 0;
    return 1;
}

/* Joins the axes that make one run of memory, in any order, and returns how many are left. */
static inline int join_axes(struct shared_axis axes[], int count)
{
    for (int pair = 0; pair < count * count; pair++) {
        struct shared_axis *inner = &axes[pair / count], *outer = &axes[pair % count];
        if (inner != outer && continues(inner, outer)) {
            inner->length *= outer->length;
            *outer = axes[--count];
            pair = -1; /* the longer axis may continue one that has been passed */
        }
    }
    return count;
}

/* How well an axis would do as the line. One with no merit is never chosen. */
typedef lb_i64 axis_merit(const struct shared_axis *a, lb_i64 context);

/* Columns are best read side by side, if there are enough for a vector. Otherwise the more lines in
   a call, the better. `step` leads along a line of the first tensor. */
static inline lb_i64 merit_as_lines(const struct shared_axis *a, lb_i64 step)
{
    return llabs(a->stride[0]) == 1 && llabs(step) > 1 && a->length >= 4 ? __INT64_MAX__
                                                                         : a->length + 1;
}

/* Joins a walk's other axes, and makes the best of them its line. */
INLINE void choose_line(struct walk *w, axis_merit *merit, lb_i64 context)
{
    struct shared_axis *best = NULL;
    lb_i64 greatest = 0;
    w->other_count = join_axes(w->others, w->other_count);
    for (struct shared_axis *a = w->others; a < w->others + w->other_count; a++)
        if (merit(a, context) > greatest)
            greatest = merit(best = a, context);
    w->line = best ? *best : (struct shared_axis){1, {0}};
    if (best)
        *best = w->others[--w->other_count];
}

static inline lb_i64 calls_in_walk(const struct walk *w)
{
    lb_i64 calls = 1;
    for (int i = 0; i < w->other_count; i++)
        calls *= w->others[i].length;
    return calls;
}

/* The index at which tensor k's part in one of those calls starts. */
static inline lb_i64 index_along(const struct shared_axis axes[], int count, int k, lb_i64 call)
{
    lb_i64 index = 0;
    for (int i = count - 1; i >= 0; call /= axes[i--].length)
        index += call % axes[i].length * axes[i].stride[k];
    return index;
}

static inline lb_i64 index_of_call(const struct walk *w, int k, lb_i64 call)
{
    return index_along(w->others, w->other_count, k, call);
}
