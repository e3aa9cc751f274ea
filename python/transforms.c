/* A transform of 64 points takes a twentieth of the time that Python would take to prepare it. */
#include "transforms.h"

#include <lastbit/lastbit.h>

#include "arrays.h"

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
    int overflow = 0;
    const lb_i64 k = PyLong_CheckExact(x) ? PyLong_AsLongLongAndOverflow(x, &overflow) : 0;
    return !PyLong_CheckExact(x) || overflow || k < -period ? -1 : k < 0 ? k + period : k;
}

/* NumPy's number for the type of the result, or NPY_NOTYPE. */
static int result_type(int operation, int type)
{
    const bool is_real = type == NPY_FLOAT || type == NPY_DOUBLE,
               is_wide = type == NPY_DOUBLE || type == NPY_CDOUBLE;
    if (!is_real && !is_wide && type != NPY_CFLOAT)
        return NPY_NOTYPE;
    if (operation == LB_IRFFT)
        return is_real ? NPY_NOTYPE : is_wide ? NPY_DOUBLE : NPY_FLOAT;
    return operation == LB_RFFT && !is_real ? NPY_NOTYPE : is_wide ? NPY_CDOUBLE : NPY_CFLOAT;
}

/* Whether it succeeded, with nothing to warn of. */
static bool run_along(lb_request *r, PyArrayObject *x, PyArrayObject *y, int axis)
{
    struct tensor t[2];
    for (int k = 0; k < 2; k++) {
        PyArrayObject *a = k ? y : x;
        if (!tensor_of_array(a, type_of_array(a), &t[k]))
            return false;
        const int last = t[k].axes - 1;
        const int64_t length = t[k].shape[axis], stride = t[k].stride[axis];
        t[k].shape[axis] = t[k].shape[last], t[k].stride[axis] = t[k].stride[last];
        t[k].shape[last] = length, t[k].stride[last] = stride;
        r->operands[k] = (lb_tensor){t[k].data, t[k].type, t[k].axes, t[k].shape, t[k].stride, 0};
    }
    (void)PyUFunc_getfperr();
    PyThreadState *state = PyEval_SaveThread();
    const lb_status status = lb_compute(r);
    PyEval_RestoreThread(state);
    return !status && !(PyUFunc_getfperr() & (NPY_FPE_OVERFLOW | NPY_FPE_INVALID));
}

PyObject *transform_plainly(PyObject *Py_UNUSED(self), PyObject *const arguments[],
                            Py_ssize_t count)
{
    if (count != 6 || !PyArray_CheckExact(arguments[2]))
        Py_RETURN_NONE;
    lb_request r;
    r.operation = (int)plain_index(arguments[0], 0);
    PyArrayObject *x = (PyArrayObject *)arguments[2];
    const int axes = PyArray_NDIM(x), type = result_type(r.operation, PyArray_TYPE(x));
    const lb_i64 axis = plain_index(arguments[4], axes);
    if (type == NPY_NOTYPE || axis < 0 || axis >= axes || (axes > 1 && !PyArray_IS_C_CONTIGUOUS(x)))
        Py_RETURN_NONE;

    const bool takes_half = r.operation == LB_IRFFT;
    const lb_i64 length = PyArray_DIM(x, (int)axis), usual = takes_half ? 2 * (length - 1) : length,
                 n = arguments[3] == Py_None ? usual : plain_index(arguments[3], 0);
    if (n < 1 || length != (takes_half ? n / 2 + 1 : n))
        Py_RETURN_NONE;
    r.attributes.fft.inverse = arguments[1] == Py_True; /* the three rows' attributes lie alike */
    r.attributes.fft.scale = scale_of((double)n, plain_index(arguments[5], 0));

    npy_intp shape[NPY_MAXDIMS];
    memcpy(shape, PyArray_DIMS(x), (size_t)axes * sizeof *shape);
    shape[axis] = r.operation == LB_RFFT ? n / 2 + 1 : n;
    PyArrayObject *y = (PyArrayObject *)PyArray_SimpleNew(axes, shape, type);
    const bool converts = r.operation == LB_FFT && PyArray_TYPE(x) != type;
    if (!y || (converts && PyArray_CopyInto(y, x) < 0)) {
        Py_XDECREF(y);
        return NULL;
    }
    if (run_along(&r, converts ? y : x, y, (int)axis))
        return (PyObject *)y;
    Py_DECREF(y);
    Py_RETURN_NONE;
}
