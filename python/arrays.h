/* NumPy's arrays as tensors. */
#pragma once

#include "numpy_api.h"

#include <string.h>

#include "tensors/tensor.h"

_Static_assert(NPY_MAXDIMS <= MAX_AXES, "a tensor must have room for any array's axes");

/* Such as LB_TYPE_F32, or 0 for a type that the library lacks. */
static inline int type_of_array(PyArrayObject *x)
{
    static const unsigned char types[NPY_NTYPES_LEGACY] = {
        [NPY_HALF] = LB_TYPE_F16,    [NPY_FLOAT] = LB_TYPE_F32,    [NPY_DOUBLE] = LB_TYPE_F64,
        [NPY_CFLOAT] = LB_TYPE_CF32, [NPY_CDOUBLE] = LB_TYPE_CF64, [NPY_INT64] = LB_TYPE_I64,
        [NPY_BOOL] = LB_TYPE_BOOL};
    if (PyArray_TYPE(x) < NPY_NTYPES_LEGACY)
        return types[PyArray_TYPE(x)];
    return strstr(PyArray_DESCR(x)->typeobj->tp_name, "bfloat16") ? LB_TYPE_BF16 : 0;
}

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
        t->stride[i] = bytes / (t->size ? t->size : 1);
        usable &= t->stride[i] * t->size == bytes;
    }
    return usable;
}

/* The addresses that an array's elements lie between. */
struct extent {
    uintptr_t first, end;
};

static inline struct extent extent_of(PyArrayObject *x)
{
    struct extent e = {(uintptr_t)PyArray_DATA(x),
                       (uintptr_t)PyArray_DATA(x) + (uintptr_t)PyArray_ITEMSIZE(x)};
    for (int i = 0; i < PyArray_NDIM(x); i++) {
        const npy_intp reach = (PyArray_DIM(x, i) - 1) * PyArray_STRIDE(x, i);
        *(reach < 0 ? &e.first : &e.end) += (uintptr_t)reach;
    }
    return e;
}
