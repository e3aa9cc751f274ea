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
