/* The calls under lastbit.sum and its relatives. lastbit/_lines.py is their only caller. */
#pragma once

#include "numpy_api.h"

/* (operation, type, result_type, axes, x, y, out): whether the arrays could be taken as they lie.
   `out` has all of x's axes. A result_type of 0 fills it with accumulators. */
PyObject *reduce_lines(PyObject *self, PyObject *arguments);

/* (wide, into, other), on contiguous accumulators. */
PyObject *merge_accumulators(PyObject *self, PyObject *arguments);

/* (operation, wide, result_type, accumulators, out), with one real result for each accumulator. */
PyObject *round_accumulators(PyObject *self, PyObject *arguments);
