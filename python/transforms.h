/* What lastbit.fft needs beside the general call. */
#pragma once

#include "numpy_api.h"

/* (n, halves): n^(-halves / 2), for 0, 1 or 2 halves. */
PyObject *scale_for(PyObject *self, PyObject *arguments);

/* (operation, flag, x, n, axis, halves, out): one step on an ndarray in f32 or f64. Any other call
   gives None, and so do bad arguments. The exception flags are left as the transform raised them.
 */
PyObject *transform_plainly(PyObject *self, PyObject *const arguments[], Py_ssize_t count);
