/* Replaces a method of ndarray's, or a function of NumPy's C interface. */
#pragma once

#include "switch.h"

enum { MOST_ARGUMENTS = 8 };

typedef PyObject *method(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                         PyObject *keywords);

struct call {
    PyObject *const *arguments;
    Py_ssize_t count; /* of those that have no keyword */
    PyObject *keywords;
};

static inline Py_ssize_t count_of_all(struct call call)
{
    return call.count + (call.keywords ? PyTuple_GET_SIZE(call.keywords) : 0);
}

/* Where the parameter with this position and name is among the arguments, or -1. */
static inline Py_ssize_t place_of(struct call call, Py_ssize_t position, const char *name)
{
    for (Py_ssize_t k = call.count; k < count_of_all(call); k++)
        if (!PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(call.keywords, k - call.count),
                                              name))
            return k;
    return position < call.count ? position : -1;
}

static inline PyObject *argument(struct call call, Py_ssize_t position, const char *name)
{
    const Py_ssize_t k = place_of(call, position, name);
    return k < 0 ? NULL : call.arguments[k];
}

/* Returns NumPy's own. One of another kind stays, and lastbit/_switch finds that by its answers. */
static inline method *replace_method(const char *name, method *ours)
{
    for (PyMethodDef *each = PyArray_Type.tp_methods; each->ml_name; each++) {
        if (strcmp(each->ml_name, name) == 0 && each->ml_flags == (METH_FASTCALL | METH_KEYWORDS)) {
            method *numpys = (method *)(void (*)(void))each->ml_meth;
            each->ml_meth = (PyCFunction)(void (*)(void))ours;
            return numpys;
        }
    }
    return NULL;
}

/* Every module calls through the one table. Returns NumPy's own. */
static inline void *replace_in_table(void *numpys, void *ours)
{
    void **entry = PyArray_API;
    while (*entry != numpys)
        entry++;
    *entry = ours;
    return numpys;
}
