/* The library's statuses as Python's exceptions. */
#pragma once

#include "numpy_api.h"

#include <lastbit/lastbit.h>

static inline PyObject *error_for(lb_status status)
{
    PyErr_SetString(status == LB_NO_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                    lb_status_message(status));
    return NULL;
}

static inline PyObject *none_or_error(lb_status status)
{
    return status ? error_for(status) : Py_NewRef(Py_None);
}

/* 0, or 1 or 2 to ask for a copy of the first or the second input in C order. */
static inline PyObject *unusable_or_error(lb_status status)
{
    long unusable = status == LB_BAD_X || status == LB_BAD_A ? 1 : status == LB_BAD_B ? 2 : 0;
    return status && !unusable ? error_for(status) : PyLong_FromLong(unusable);
}
