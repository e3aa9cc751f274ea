/* NumPy's arrays as tensors. */
#pragma once

#include "numpy_api.h"

#include "tensors/tensor.h"

_Static_assert(NPY_MAXDIMS <= MAX_AXES, "a tensor must have room for any array's axes");

/* Returns false if the array is misaligned or byte-swapped, or a stride splits an element. */
static inline bool tensor_of_array(PyArrayObject *x, int type, struct tensor *t)
{
    bool usable = PyArray_ISBEHAVED_RO(x);
    t->data = PyArray_BYTES(x);
    t->type = type;
    t->size = (int)PyArray_ITEMSIZE(x);
    t->axes = PyArray_NDIM(x);
    for (int i = 0; i < t->axes; i++) {
        npy_intp bytes = PyArray_DIM(x, i) > 1 ? PyArray_STRIDE(x, i) : 0;
        t->shape[i] = PyArray_DIM(x, i);
        t->stride[i] = bytes / t->size;
        usable &= bytes % t->size == 0;
    }
    return usable;
}
