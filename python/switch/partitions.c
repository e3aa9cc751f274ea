/* NumPy's partitions arrange the other elements differently for each instruction set. It uses its
   vectors only if it is asked for one place, so here that place is named twice. */
#include "methods.h"

static method *numpy_partition, *numpy_argpartition;
static int (*numpy_c_partition)(PyArrayObject *x, PyArrayObject *places, int axis,
                                NPY_SELECTKIND kind);
static PyObject *(*numpy_c_argpartition)(PyArrayObject *x, PyArrayObject *places, int axis,
                                         NPY_SELECTKIND kind);

/* A new reference. Whatever NumPy would refuse stays as it is. */
static PyObject *twice_if_one(PyObject *given)
{
    PyArrayObject *places = (PyArrayObject *)PyArray_FROM_O(given);
    PyErr_Clear();
    const bool is_one = places && PyArray_NDIM(places) <= 1 && PyArray_SIZE(places) == 1;
    PyObject *result =
        is_one ? PyObject_CallMethod((PyObject *)places, "repeat", "i", 2) : Py_NewRef(given);
    Py_XDECREF(places);
    return result;
}

static PyObject *without_vectors(method *numpys, PyObject *self, struct call call)
{
    PyObject *arguments[MOST_ARGUMENTS];
    const Py_ssize_t k = place_of(call, 0, "kth"), all = count_of_all(call);
    if (k < 0 || all > MOST_ARGUMENTS)
        return numpys(self, call.arguments, call.count, call.keywords);
    PyObject *places = twice_if_one(call.arguments[k]);
    for (Py_ssize_t i = 0; i < all; i++)
        arguments[i] = i == k ? places : call.arguments[i];
    PyObject *result = places ? numpys(self, arguments, call.count, call.keywords) : NULL;
    Py_XDECREF(places);
    return result;
}

static PyObject *partition(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                           PyObject *keywords)
{
    return without_vectors(numpy_partition, self, (struct call){arguments, count, keywords});
}

static PyObject *argpartition(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                              PyObject *keywords)
{
    return without_vectors(numpy_argpartition, self, (struct call){arguments, count, keywords});
}

static int c_partition(PyArrayObject *x, PyArrayObject *given, int axis, NPY_SELECTKIND kind)
{
    PyArrayObject *places = (PyArrayObject *)twice_if_one((PyObject *)given);
    const int status = places ? numpy_c_partition(x, places, axis, kind) : -1;
    Py_XDECREF(places);
    return status;
}

static PyObject *c_argpartition(PyArrayObject *x, PyArrayObject *given, int axis,
                                NPY_SELECTKIND kind)
{
    PyArrayObject *places = (PyArrayObject *)twice_if_one((PyObject *)given);
    PyObject *result = places ? numpy_c_argpartition(x, places, axis, kind) : NULL;
    Py_XDECREF(places);
    return result;
}

PyObject *replace_partitions(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    numpy_partition = replace_method("partition", partition);
    numpy_argpartition = replace_method("argpartition", argpartition);
    numpy_c_partition = replace_in_table((void *)&PyArray_Partition, (void *)c_partition);
    numpy_c_argpartition = replace_in_table((void *)&PyArray_ArgPartition, (void *)c_argpartition);
    Py_RETURN_NONE;
}
