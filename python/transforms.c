/* A transform of 64 points takes a twentieth of the time that Python would take to prepare it. */
#include "transforms.h"

#include <lastbit/lastbit.h>

#include "arrays.h"
#include "statuses.h"

enum { LONGEST = 1 << 30 }; /* A longer line is refused, and must not be padded first. */

struct step {
    lb_request request;
    int axis;
    int taken_type, given_type;          /* as NumPy numbers them */
    npy_intp taken_length, given_length; /* of the row's input, and of its result */
};

static double scale_of(double n, lb_i64 halves)
{
    return halves == 2 ? lb_div_f64(1, n) : halves == 1 ? lb_rsqrt_f64(n) : 1;
}

PyObject *scale_for(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    double n = 0;
    int halves = 0;
    return PyArg_ParseTuple(arguments, "di", &n, &halves) ? PyFloat_FromDouble(scale_of(n, halves))
                                                          : NULL;
}

/* A Python int, to which the period is added if it is negative. Anything else gives -1. */
static lb_i64 plain_index(PyObject *x, lb_i64 period)
{
    int overflow = !PyLong_CheckExact(x);
    const lb_i64 k = overflow ? 0 : PyLong_AsLongLongAndOverflow(x, &overflow);
    return overflow || k < -period ? -1 : k < 0 ? k + period : k;
}

/* Returns whether the call is a plain one. */
static bool read_step(PyObject *const arguments[], PyArrayObject *x, struct step *s)
{
    const lb_i64 operation = plain_index(arguments[0], 0),
                 axis = plain_index(arguments[4], PyArray_NDIM(x));
    const int type = PyArray_TYPE(x);
    const bool is_short = type == NPY_FLOAT || type == NPY_CFLOAT,
               is_real = type == NPY_FLOAT || type == NPY_DOUBLE,
               takes_reals = operation == LB_RFFT, gives_reals = operation == LB_IRFFT;
    if (!is_real && (takes_reals || (type != NPY_CFLOAT && type != NPY_CDOUBLE)))
        return false;
    if (axis < 0 || axis >= PyArray_NDIM(x))
        return false;

    const lb_i64 length = PyArray_DIM(x, (int)axis),
                 usual = gives_reals ? 2 * (length - 1) : length,
                 n = arguments[3] == Py_None ? usual : plain_index(arguments[3], 0);
    const int real = is_short ? NPY_FLOAT : NPY_DOUBLE, whole = is_short ? NPY_CFLOAT : NPY_CDOUBLE;
    s->request.operation = (int)operation;
    /* The three rows have their attributes in the same places. */
    s->request.attributes.fft.inverse = arguments[1] == Py_True;
    s->request.attributes.fft.scale = n > 0 ? scale_of((double)n, plain_index(arguments[5], 0)) : 0;
    s->axis = (int)axis;
    s->taken_type = takes_reals ? real : whole;
    s->given_type = gives_reals ? real : whole;
    s->taken_length = gives_reals ? n / 2 + 1 : n;
    s->given_length = takes_reals ? n / 2 + 1 : n;
    return n > 0 && n <= LONGEST;
}

/* For an `out`, which may be the input itself. */
static bool can_take_result(const struct step *s, PyArrayObject *x, PyArrayObject *y)
{
    bool suits = PyArray_ISBEHAVED(y) && PyArray_TYPE(y) == s->given_type &&
                 PyArray_NDIM(y) == PyArray_NDIM(x);
    for (int i = 0; suits && i < PyArray_NDIM(x); i++)
        suits = PyArray_DIM(y, i) == (i == s->axis ? s->given_length : PyArray_DIM(x, i));
    const struct extent from = extent_of(x), to = extent_of(y);
    const bool is_in_place =
        suits && s->request.operation == LB_FFT && PyArray_DATA(x) == PyArray_DATA(y) &&
        PyArray_CompareLists(PyArray_STRIDES(x), PyArray_STRIDES(y), PyArray_NDIM(x));
    return suits && (is_in_place || from.end <= to.first || to.end <= from.first);
}

/* A new array whose axes lie in the order of x's, and have their lengths but for one. */
static PyArrayObject *like(PyArrayObject *x, int axis, npy_intp length, int type)
{
    const int axes = PyArray_NDIM(x);
    npy_intp shape[NPY_MAXDIMS], strides[NPY_MAXDIMS];
    npy_stride_sort_item order[NPY_MAXDIMS];
    memcpy(shape, PyArray_DIMS(x), (size_t)axes * sizeof *shape);
    shape[axis] = length;
    PyArray_CreateSortedStridePerm(axes, PyArray_STRIDES(x), order);
    PyArray_Descr *element = PyArray_DescrFromType(type);
    size_t size = (size_t)PyDataType_ELSIZE(element); /* NumPy refuses it if it wraps around */
    for (int i = axes - 1; i >= 0; size *= (size_t)shape[order[i--].perm])
        strides[order[i].perm] = (npy_intp)size;
    return (PyArrayObject *)PyArray_NewFromDescr(&PyArray_Type, element, axes, shape,
                                                 PyArray_IS_C_CONTIGUOUS(x) ? NULL : strides, NULL,
                                                 0, NULL);
}

/* A new reference to x, or to a copy that has the row's type and is long enough. */
static PyArrayObject *fitted(const struct step *s, PyArrayObject *x)
{
    if (PyArray_DIM(x, s->axis) >= s->taken_length)
        return (PyArrayObject *)PyArray_FromArray(x, PyArray_DescrFromType(s->taken_type),
                                                  NPY_ARRAY_ALIGNED);
    PyArrayObject *padded = like(x, s->axis, s->taken_length, s->taken_type);
    if (!padded)
        return NULL;
    memset(PyArray_DATA(padded), 0, (size_t)PyArray_NBYTES(padded));
    PyObject *start =
        PyArray_New(&PyArray_Type, PyArray_NDIM(x), PyArray_DIMS(x), s->taken_type,
                    PyArray_STRIDES(padded), PyArray_DATA(padded), 0, NPY_ARRAY_WRITEABLE, NULL);
    if (!start || PyArray_CopyInto((PyArrayObject *)start, x) < 0)
        Py_CLEAR(padded);
    Py_XDECREF(start);
    return padded;
}

/* Puts the axis last, and cuts it to a length. */
static bool as_lines(PyArrayObject *x, int axis, npy_intp length, struct tensor *t,
                     lb_tensor *lines)
{
    const bool is_usable = tensor_of_array(x, type_of_array(x), t);
    const int last = t->axes - 1;
    const int64_t step = t->stride[axis];
    t->shape[axis] = t->shape[last];
    t->stride[axis] = t->stride[last];
    t->shape[last] = length;
    t->stride[last] = step;
    *lines = (lb_tensor){t->data, t->type, t->axes, t->shape, t->stride, 0};
    return is_usable;
}

/* Returns y, or None if the library cannot walk the arrays. */
static PyObject *run(struct step *s, PyArrayObject *x, PyArrayObject *y)
{
    struct tensor from, to;
    if (!as_lines(x, s->axis, s->taken_length, &from, &s->request.operands[0]) ||
        !as_lines(y, s->axis, s->given_length, &to, &s->request.operands[1]))
        Py_RETURN_NONE;
    (void)PyUFunc_getfperr();
    PyThreadState *state = PyEval_SaveThread();
    const lb_status status = lb_compute(&s->request);
    PyEval_RestoreThread(state);
    if (status == LB_BAD_STRIDES)
        Py_RETURN_NONE;
    return status ? error_for(status) : Py_NewRef(y);
}

PyObject *transform_plainly(PyObject *Py_UNUSED(self), PyObject *const arguments[],
                            Py_ssize_t count)
{
    if (count != 7)
        return PyErr_Format(PyExc_TypeError, "this call takes 7 arguments");
    struct step s;
    PyArrayObject *given = (PyArrayObject *)arguments[2],
                  *out = arguments[6] == Py_None ? NULL : (PyArrayObject *)arguments[6];
    if (!PyArray_CheckExact(given) || !read_step(arguments, given, &s) ||
        (out && !(PyArray_CheckExact(out) && can_take_result(&s, given, out))))
        Py_RETURN_NONE;

    PyArrayObject *x = fitted(&s, given);
    if (!x)
        return NULL;
    const bool is_spare =
        x != given && s.request.operation == LB_FFT && PyArray_DIM(x, s.axis) == s.given_length;
    PyArrayObject *y = out || is_spare ? (PyArrayObject *)Py_NewRef(out ? out : x)
                                       : like(x, s.axis, s.given_length, s.given_type);
    PyObject *result = y ? run(&s, x, y) : NULL;
    Py_DECREF(x);
    Py_XDECREF(y);
    return result;
}
