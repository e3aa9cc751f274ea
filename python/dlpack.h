/* DLPack: tensors from other libraries, and NumPy's arrays for them. */
#pragma once

#include "numpy_api.h"

#include "tensors/tensor.h"

enum { DLPACK_HOST = 1, DLPACK_CUDA = 2, DLPACK_PINNED = 3 }; /* kinds of device */

struct device {
    int32_t kind, number;
};

/* x is a capsule from __dlpack__, or has DLPack's C interface, and must outlive the tensor. Returns
   false after it has set an exception. */
bool tensor_of_dlpack(PyObject *x, struct tensor *t, struct device *device);

/* (capsule): the code, bits and lanes of its elements' type. */
PyObject *dlpack_type(PyObject *self, PyObject *capsule);

/* (capsule, dtype): an array over its memory, which is the host's. NumPy's own from_dlpack refuses
   bfloat16 and the 8-bit floats. */
PyObject *dlpack_view(PyObject *self, PyObject *arguments);

/* (capsule, code): changes the code of its elements' type, for the same reason. */
PyObject *dlpack_relabel(PyObject *self, PyObject *arguments);
