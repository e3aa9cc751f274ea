/* Finds the lines of a reduction, the matrices of a product, or the runs of an elementwise call in
   tensors, without copying them. */
#pragma once

#include "tensor.h"

/* The tensors of a reduction or a product. An elementwise call may have one more. */
enum { X, Y, OUT, ARRAYS, MAX_ARRAYS = ARRAYS + 1 };

/* An axis that the tensors share. Its strides are in elements. */
struct axis {
    int64_t length, stride[MAX_ARRAYS];
};

/* The library takes `element` and `line` in one call, and a loop goes over the others. */
struct walk {
    struct axis element, line, others[MAX_AXES];
    int other_count;
};

/* The tensors have the same axes, along which x and y broadcast, and `reduced` has a bit for each
   that is reduced. Returns false if the library cannot take them as they lie. With `dense_lines`,
   the results of the lines in one call will be neighbours. */
bool plan_lines(const struct tensor t[ARRAYS], uint64_t reduced, bool dense_lines, struct walk *w);

/* The same for the first `axes` axes of a product. `line` is the batch. */
void plan_stack(const struct tensor t[ARRAYS], int axes, struct walk *w);

/* The same for `count` tensors that broadcast to the last. `line` is the run of elements. */
void plan_runs(const struct tensor t[], int count, struct walk *w);

/* Whether two axes make one run of memory in every tensor. */
bool continues(const struct axis *inner, const struct axis *outer);

int64_t calls_in_walk(const struct walk *w);

/* Where the part of tensor k in one of those calls starts, from its line `first` on. */
char *start_of_call(const struct walk *w, const struct tensor t[], int k, int64_t call,
                    int64_t first);
