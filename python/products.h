/* The calls under lastbit.matmul and lastbit.cholesky. Both release the GIL. */
#pragma once

#include "numpy_api.h"

/* _gemm(type, a, b, c) writes a b to c, a stack of row-major matrices. The three have as many axes
   as each other, and those of a and b broadcast. It returns 0, or 1 or 2 to say that a or b has
   strides that the library cannot take. */
PyObject *multiply_stacks(PyObject *self, PyObject *arguments);

/* _potrf(type, a, lower, minors) factors a C-ordered stack in place, and clears the other
 * triangles. */
PyObject *factor_stack(PyObject *self, PyObject *arguments);
