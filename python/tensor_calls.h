/* The calls of tensors/operations.h on NumPy's arrays and DLPack's tensors. Each releases the GIL.
   It returns 0, or the place from 1 of an input that must first be copied in C order.

   `place` has the three pointers of a struct place, as integers. */
#pragma once

#include "numpy_api.h"

/* (place, name, *inputs, *results). On the host, an input may be a Python float or int if the loop
   takes f32, f64 or an integer there. */
PyObject *map_call(PyObject *self, PyObject *const arguments[], Py_ssize_t count);

/* (place, steps, *inputs, result), for tensors/chain.h. Each step is a tuple: a loop's name and its
   operands, or else another kind, its size, and its operands, which a NUMBER has after its value.
 */
PyObject *chain_call(PyObject *self, PyObject *const arguments[], Py_ssize_t count);

/* (place, operation, attributes, reduced, *operands). `reduced` and an operand may be None. */
PyObject *run_call(PyObject *self, PyObject *const arguments[], Py_ssize_t count);

/* (name): the address of a loop's `one`. */
PyObject *address_of_one(PyObject *self, PyObject *name);
