/* What lastbit.fft needs beside the general call. */
#pragma once

#include "numpy_api.h"

/* (n, halves): n^(-halves / 2), for 0, 1 or 2 halves. */
PyObject *scale_for(PyObject *self, PyObject *arguments);

/* (operation, flag, x, n, axis, halves): the commonest transforms, in a new array. It is None if
   the call needs more thought, which includes every error and warning. */
PyObject *transform_plainly(PyObject *self, PyObject *const arguments[], Py_ssize_t count);
