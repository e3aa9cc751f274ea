/* The calls under lastbit.sum and its relatives. */
#pragma once

#include "numpy_api.h"

/* (operation, type, result_type, axes, x, y, out): whether the arrays could be taken as they lie.
   `out` has all of x's axes. A result_type of 0 fills it with accumulators. */
PyObject *reduce_lines(PyObject *self, PyObject *arguments);

/* (operation, x, y, axis, keepdims, dtype=None): the result for two ndarrays of one shape and type,
   with 32 or 64 bits in each part. For any call that takes more thought it is None. This spares
   short sums the time of Python code. */
PyObject *reduce_plainly(PyObject *self, PyObject *arguments);

/* (wide, into, other), on contiguous accumulators. */
PyObject *merge_accumulators(PyObject *self, PyObject *arguments);

/* (operation, wide, result_type, accumulators, out), with one real result for each accumulator. */
PyObject *round_accumulators(PyObject *self, PyObject *arguments);
