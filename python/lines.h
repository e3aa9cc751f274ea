/* Finds the lines of a reduction, or the matrices of a product, in NumPy's arrays, without copying
 * them. */
#pragma once

#include "numpy_api.h"

#include <stdbool.h>

enum { X, Y, OUT, ARRAYS };

/* An axis that x, y and the results share. Its strides are in elements. */
struct axis {
    npy_intp length, stride[ARRAYS];
};

/* The library takes `element` and `line` in one call, and a loop goes over the others. */
struct walk {
    struct axis element, line, others[NPY_MAXDIMS];
    int other_count;
};

/* The arrays have the same axes, of which `reduced` has a bit for each that is reduced. Returns
   false if the library cannot take them as they lie. With `dense_lines`, the results of the lines
   in one call will be neighbours. */
bool plan_walk(PyArrayObject *const arrays[ARRAYS], uint64_t reduced, bool dense_lines,
               struct walk *w);

/* The same for the first `axes` axes of a product, along which x and y broadcast. `line` is the
 * batch. */
void plan_stack(PyArrayObject *const arrays[ARRAYS], int axes, struct walk *w);

/* In elements. It is 0 for an axis of length 1. */
npy_intp stride_of(PyArrayObject *array, int axis);

/* Whether two axes make one run of memory in every array. */
bool continues(const struct axis *inner, const struct axis *outer);

npy_intp calls_in_walk(const struct walk *w);

/* Where an array's part in one of those calls starts. */
char *start_of_call(const struct walk *w, PyArrayObject *const arrays[ARRAYS], int array,
                    npy_intp call);
