/* What `python -m lastbit` puts into NumPy and PyTorch. Each is called once, by lastbit/_switch. */
#pragma once

#include "../numpy_api.h"

#include "../loop.h"

/* (ufunc, types, name, is_guarded): puts the loop with that name into one of NumPy's ufuncs, for
   the types whose numbers are in the bytes `types`. A guarded loop takes complex numbers, and
   leaves those that are not regular to NumPy's. */
PyObject *replace_loop(PyObject *self, PyObject *arguments);

/* Makes complex scalars multiply, divide and take powers as arrays do. */
PyObject *replace_scalar_arithmetic(PyObject *self, PyObject *nothing);

/* These give one order to the ties of sort and argsort, and to partition and argpartition. */
PyObject *replace_sorts(PyObject *self, PyObject *nothing);
PyObject *replace_partitions(PyObject *self, PyObject *nothing);

/* (GOMP_parallel's address): the address of a thread_pool that has lb_threads() of its threads. */
PyObject *team_pool(PyObject *self, PyObject *start_team);

/* (function): has each other thread call it, as soon as that thread goes on. */
PyObject *call_in_other_threads(PyObject *self, PyObject *function);

/* The loops that keep NumPy's own definitions. A list ends in one with no name and no function. */
struct named_loop {
    const char *name;
    PyUFuncGenericFunction function;
    PyUFuncGenericFunction *numpys; /* if it needs the one that it replaces */
};
#define NAMED(loop)       \
    {                     \
#loop, loop, NULL \
    }
extern const struct named_loop arithmetic[], extremes[];

static inline const struct named_loop *find_in(const struct named_loop *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list;
}

/* Whether two complex operands are finite, and not at the loop's pole. A lone one is given twice.
 */
bool is_regular(const struct loop *loop, const char *a, const char *b);
