/* The commonest forms of two calls, without the time that Python or NumPy's iterators would take.
   Each gives None for any other form, and for arguments that deserve an error. */
#pragma once

#include "numpy_api.h"

/* (a, b, out): matmul of two ndarrays of one type, which has 32 or 64 bits in each part. */
PyObject *multiply_plainly(PyObject *self, PyObject *const arguments[], Py_ssize_t count);

/* (ufunc, a, places, b): ufunc.at for arithmetic on three vectors. It gives True. */
PyObject *apply_plainly_at(PyObject *self, PyObject *const arguments[], Py_ssize_t count);
