#include "plain_calls.h"

#include <lastbit/lastbit.h>

#include "arrays.h"
#include "in_order.h"
#include "runtime/counts.h"
#include "ufuncs.h"

/* An ndarray with at least one axis and at most so many, that can be read as it lies, or NULL. */
static PyArrayObject *plain_array(PyObject *x, int most_axes)
{
    PyArrayObject *a = PyArray_CheckExact(x) ? (PyArrayObject *)x : NULL;
    return a && PyArray_NDIM(a) > 0 && PyArray_NDIM(a) <= most_axes && PyArray_ISBEHAVED_RO(a)
               ? a
               : NULL;
}

static bool are_apart(PyArrayObject *a, PyArrayObject *b)
{
    const struct extent first = extent_of(a), second = extent_of(b);
    return first.end <= second.first || second.end <= first.first;
}

/* A vector becomes a row, or a column. */
static bool as_stack(PyArrayObject *x, bool as_column, int axes, struct tensor *t)
{
    const bool is_usable = tensor_of_array(x, type_of_array(x), t);
    if (t->axes == 1 && as_column) {
        t->shape[t->axes] = 1;
        t->stride[t->axes++] = 0;
    }
    pad_axes(t, axes);
    return is_usable && t->type >= LB_TYPE_F32 && t->type <= LB_TYPE_CF64;
}

/* Describes the factors, and their product in C order. Returns whether they have one. */
static bool read_factors(PyArrayObject *a, PyArrayObject *b, struct tensor t[3])
{
    const int axes = (int)most(2, most(PyArray_NDIM(a), PyArray_NDIM(b)));
    if (!as_stack(a, false, axes, &t[0]) || !as_stack(b, true, axes, &t[1]))
        return false;
    int64_t *shape = t[2].shape;
    for (int i = 0; i < axes - 2; i++)
        shape[i] = t[0].shape[i] == 1 ? t[1].shape[i] : t[0].shape[i];
    shape[axes - 2] = t[0].shape[axes - 2];
    shape[axes - 1] = t[1].shape[axes - 1];
    t[2].axes = axes;
    return t[0].type == t[1].type && t[0].shape[axes - 1] == t[1].shape[axes - 2] &&
           broadcasts(&t[1], &t[2], axes - 2);
}

/* A new reference to an array in C order for the product, to None if `out` will not do, or NULL. */
static PyObject *array_for(const struct tensor *product, PyArrayObject *a, PyArrayObject *b,
                           PyObject *out)
{
    npy_intp shape[MAX_AXES];
    int axes = 0;
    for (int i = 0; i < product->axes; i++)
        if (i < product->axes - 2 || PyArray_NDIM(i == product->axes - 2 ? a : b) > 1)
            shape[axes++] = product->shape[i];
    if (out == Py_None)
        return PyArray_SimpleNew(axes, shape, PyArray_TYPE(a));
    PyArrayObject *c = plain_array(out, axes);
    const bool suits =
        c && PyArray_ISCARRAY(c) && PyArray_TYPE(c) == PyArray_TYPE(a) && PyArray_NDIM(c) == axes &&
        PyArray_CompareLists(PyArray_DIMS(c), shape, axes) && are_apart(c, a) && are_apart(c, b);
    return Py_NewRef(suits ? out : Py_None);
}

PyObject *multiply_plainly(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    PyArrayObject *a = count == 3 ? plain_array(arguments[0], MAX_AXES) : NULL,
                  *b = a ? plain_array(arguments[1], MAX_AXES) : NULL;
    struct tensor t[3];
    if (!b || !read_factors(a, b, t))
        Py_RETURN_NONE;
    PyObject *c = array_for(&t[2], a, b, arguments[2]);
    if (!c || c == Py_None)
        return c;
    t[2].data = PyArray_BYTES((PyArrayObject *)c);
    set_shape(&t[2], t[2].axes, t[2].shape, NULL);

    lb_request r = {.operation = LB_GEMM};
    for (int k = 0; k < 3; k++)
        r.operands[k] = (lb_tensor){t[k].data, t->type, t[k].axes, t[k].shape, t[k].stride, 0};
    PyThreadState *state = PyEval_SaveThread();
    const lb_status status = lb_compute(&r);
    PyEval_RestoreThread(state);
    if (!status)
        return PyArray_Return((PyArrayObject *)c);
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

/* The places are contiguous, and are of the type of an index. */
static PyObject *apply_at(const PyUFuncObject *ufunc, PyArrayObject *a, PyArrayObject *places,
                          PyArrayObject *b)
{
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

PyObject *apply_plainly_at(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    PyArrayObject *a = count == 4 ? plain_array(arguments[1], 1) : NULL,
                  *given = a ? plain_array(arguments[2], 1) : NULL,
                  *b = given ? plain_array(arguments[3], 1) : NULL;
    if (!b || !PyArray_ISWRITEABLE(a) || PyArray_TYPE(a) != PyArray_TYPE(b) ||
        !PyArray_ISINTEGER(given) || !PyArray_CanCastSafely(PyArray_TYPE(given), NPY_INTP) ||
        !PyArray_SAMESHAPE(given, b) || !are_apart(a, b) || !are_apart(a, given))
        Py_RETURN_NONE;
    PyObject *places =
        PyArray_FromArray(given, PyArray_DescrFromType(NPY_INTP), NPY_ARRAY_IN_ARRAY);
    PyObject *done =
        places ? apply_at((PyUFuncObject *)arguments[0], a, (PyArrayObject *)places, b) : NULL;
    Py_XDECREF(places);
    return done;
}
