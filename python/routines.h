/* Calls a Fortran routine for each member of a batch, without the GIL. */
#pragma once

#include "numpy_api.h"

/* (pool, routine, count, nanoseconds, *arguments). The first two are addresses, and `nanoseconds`
   is roughly the time of one call. An argument is one of these:

   bytes             a constant
   (address, step)   an array, which is `step` bytes further on for each member
   int               a workspace of so many bytes, which each call finds cleared

   The routine runs in the default floating-point mode, and its strings have the length 1. */
PyObject *call_routine(PyObject *self, PyObject *const arguments[], Py_ssize_t count);
