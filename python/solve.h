/* The solve under lastbit.solve_triangular. */
#pragma once

#include "numpy_api.h"

#include <stdbool.h>

#include <lastbit/solve.h>

struct solve_options {
    int lower, transposed, conjugated, unit_diagonal;
};

/* Whether a and b are stacks of row-major systems, with one type and the same leading axes. */
bool stacks_match(PyArrayObject *a, PyArrayObject *b);

/* Solves matching stacks in place in b. It does not need the GIL. */
lb_status solve_stacks(PyArrayObject *a, PyArrayObject *b, struct solve_options options);
