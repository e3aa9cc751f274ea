/* The commonest forms of two calls, without the time that Python or NumPy's iterators would take.
   Each gives None for any other form, and for arguments that deserve an error. */
#pragma once

#include "numpy_api.h"

/* (a, b): the product of two ndarrays of one type, each of which is a matrix or a vector. */
PyObject *multiply_plainly(PyObject *self, PyObject *const arguments[], Py_ssize_t count);

/* (ufunc, a, places, b): ufunc.at for real arithmetic on three vectors. It gives True. */
PyObject *apply_plainly_at(PyObject *self, PyObject *const arguments[], Py_ssize_t count);
