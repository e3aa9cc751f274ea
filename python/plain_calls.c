#include "plain_calls.h"

#include <lastbit/lastbit.h>

#include "arrays.h"
#include "in_order.h"
#include "ufuncs.h"

/* An ndarray with at least one axis and at most so many, that can be read as it lies, or NULL. */
static PyArrayObject *plain_array(PyObject *x, int most_axes)
{
    PyArrayObject *a = PyArray_CheckExact(x) ? (PyArrayObject *)x : NULL;
    return a && PyArray_NDIM(a) > 0 && PyArray_NDIM(a) <= most_axes && PyArray_ISBEHAVED_RO(a)
               ? a
               : NULL;
}

/* A vector becomes a row, or a column. */
static bool as_matrix(PyArrayObject *x, bool as_column, struct tensor *t)
{
    const bool is_usable = tensor_of_array(x, type_of_array(x), t);
    if (t->axes == 1 && as_column) {
        t->shape[t->axes] = 1;
        t->stride[t->axes++] = 0;
    }
    pad_axes(t, 2);
    return is_usable && t->type >= LB_TYPE_F32 && t->type <= LB_TYPE_CF64;
}

PyObject *multiply_plainly(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    PyArrayObject *a = count == 2 ? plain_array(arguments[0], 2) : NULL,
                  *b = a ? plain_array(arguments[1], 2) : NULL;
    struct tensor t[3];
    if (!b || !as_matrix(a, false, &t[0]) || !as_matrix(b, true, &t[1]) || t[0].type != t[1].type ||
        t[0].shape[1] != t[1].shape[0])
        Py_RETURN_NONE;
    const npy_intp shape[] = {t[0].shape[0], t[1].shape[1]};
    PyArrayObject *c = (PyArrayObject *)PyArray_SimpleNew(
        PyArray_NDIM(a) + PyArray_NDIM(b) - 2, shape + (PyArray_NDIM(a) == 1), PyArray_TYPE(a));
    if (!c)
        return NULL;
    t[2].data = PyArray_BYTES(c);
    set_shape(&t[2], 2, (int64_t[]){shape[0], shape[1]}, NULL);

    lb_request r = {.operation = LB_GEMM};
    for (int k = 0; k < 3; k++)
        r.operands[k] = (lb_tensor){t[k].data, t->type, 2, t[k].shape, t[k].stride, 0};
    PyThreadState *state = PyEval_SaveThread();
    const lb_status status = lb_compute(&r);
    PyEval_RestoreThread(state);
    if (!status)
        return PyArray_Return(c);
    Py_DECREF(c);
    Py_RETURN_NONE;
}

static const struct loop *arithmetic_loop(const PyUFuncObject *ufunc, int type)
{
    for (const struct typed_loop *t = row_of(ufunc)->loops; t->loop.call; t++)
        if (t->loop.arithmetic && t->types[0] == type)
            return &t->loop;
    return NULL;
}

static bool are_apart(PyArrayObject *a, PyArrayObject *b)
{
    const struct extent first = extent_of(a), second = extent_of(b);
    return first.end <= second.first || second.end <= first.first;
}

/* Whether each place is at least -length and under length. Compilers vectorise this. */
static bool are_in_range(const npy_intp places[], npy_intp n, npy_intp length)
{
    npy_uintp signs = 0;
    for (npy_intp i = 0; i < n; i++) {
        const npy_uintp from_first = (npy_uintp)places[i] + (npy_uintp)length;
        signs |= from_first | (2 * (npy_uintp)length - 1 - from_first);
    }
    return signs <= NPY_MAX_INTP;
}

PyObject *apply_plainly_at(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    PyArrayObject *a = count == 4 ? plain_array(arguments[1], 1) : NULL,
                  *places = a ? plain_array(arguments[2], 1) : NULL,
                  *b = places ? plain_array(arguments[3], 1) : NULL;
    if (!b || !PyArray_ISWRITEABLE(a) || PyArray_TYPE(a) != PyArray_TYPE(b) ||
        PyArray_TYPE(places) != NPY_INTP || !PyArray_IS_C_CONTIGUOUS(places) ||
        !PyArray_SAMESHAPE(places, b) || !are_apart(a, b) || !are_apart(a, places))
        Py_RETURN_NONE;
    const PyUFuncObject *ufunc = (PyUFuncObject *)arguments[0];
    const struct loop *loop = arithmetic_loop(ufunc, PyArray_TYPE(a));
    const struct steps s = {
        PyArray_DIM(b, 0), (char *[]){PyArray_BYTES(a), PyArray_BYTES(b), PyArray_BYTES(a)},
        (intptr_t[]){PyArray_STRIDE(a, 0), PyArray_STRIDE(b, 0), PyArray_STRIDE(a, 0)},
        PyArray_DATA(places), PyArray_DIM(a, 0)};
    if (!loop || !are_in_range(s.places, s.n, s.length))
        Py_RETURN_NONE;

    (void)PyUFunc_getfperr();
    PyThreadState *state = PyEval_SaveThread();
    run_in_order(loop, &s);
    PyEval_RestoreThread(state);
    const int flags = PyUFunc_getfperr();
    if (flags && PyUFunc_GiveFloatingpointErrors(ufunc->name, flags) < 0)
        return NULL;
    Py_RETURN_TRUE;
}
