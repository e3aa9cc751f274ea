/* NumPy has a sort for each instruction set, and they leave ties in different orders. They still do
   the work here, and the ties are put in order afterwards. A stable sort needs none of this. */
#include "methods.h"

#include "runtime/vectorised.h"

enum { SHORT_RUN = 24 };

static method *numpy_sort, *numpy_argsort;
static int (*numpy_c_sort)(PyArrayObject *x, int axis, NPY_SORTKIND kind);
static PyObject *(*numpy_c_argsort)(PyArrayObject *x, int axis, NPY_SORTKIND kind);

/* Numbers of any size are read into the top of a word. */
static const uint64_t SIGN = 1ULL << 63;

struct line {
    char *start;
    npy_intp n, step;
    int size;
    bool is_swapped;
    uint64_t infinity, quiet_nan; /* 0 for integers */
};

static struct line line_of(PyArrayObject *x, int axis)
{
    const int size = (int)PyArray_ITEMSIZE(x), exponent_bits = size == 2 ? 5 : size == 4 ? 8 : 11;
    const uint64_t unit = PyArray_ISFLOAT(x) ? SIGN >> exponent_bits : SIGN;
    return (struct line){.n = PyArray_DIM(x, axis),
                         .step = PyArray_STRIDE(x, axis),
                         .size = size,
                         .is_swapped = PyArray_ISBYTESWAPPED(x),
                         .infinity = SIGN - unit,
                         .quiet_nan = SIGN - unit / 2};
}

static inline uint64_t bits_at(const struct line *x, npy_intp i)
{
    uint64_t word = 0;
    if (x->size == 8)
        memcpy(&word, x->start + i * x->step, 8);
    else if (x->size == 4)
        memcpy(&word, x->start + i * x->step, 4);
    else
        memcpy(&word, x->start + i * x->step, 2);
    return x->is_swapped ? __builtin_bswap64(word) : word << (64 - 8 * x->size);
}

static void set_bits(const struct line *x, npy_intp i, uint64_t bits)
{
    const uint64_t word = x->is_swapped ? __builtin_bswap64(bits) : bits >> (64 - 8 * x->size);
    memcpy(x->start + i * x->step, &word, (size_t)x->size);
}

/* The axis of a call that sorts these numbers without keeping ties, or else -1. `whole` is for
   axis=None. NumPy finds what is wrong with the arguments, so any error is dropped here. */
static int unstable_axis(PyArrayObject *x, struct call call, bool *whole)
{
    if (!(PyArray_ISFLOAT(x) || PyArray_ISINTEGER(x)) || PyArray_SIZE(x) < 2 ||
        PyArray_ITEMSIZE(x) < 2 || PyArray_ITEMSIZE(x) > 8)
        return -1;
    PyObject *axis = argument(call, 0, "axis"), *name = argument(call, 1, "kind");
    PyObject *stable = argument(call, MOST_ARGUMENTS, "stable");
    NPY_SORTKIND kind = NPY_QUICKSORT;
    *whole = axis == Py_None;
    const Py_ssize_t given = !axis ? -1 : *whole ? 0 : PyNumber_AsSsize_t(axis, NULL);
    const bool is_unstable = !PyErr_Occurred() &&
                             (!name || PyArray_SortkindConverter(name, &kind)) &&
                             kind != NPY_STABLESORT && (!stable || !PyObject_IsTrue(stable));
    PyErr_Clear();
    const int axes = PyArray_NDIM(x);
    return is_unstable && given >= -axes && given < axes ? (int)(given + axes) % axes : -1;
}

VECTORISED static npy_intp negative_zeros(const struct line *x)
{
    npy_intp count = 0;
    const bool is_plain = x->step == x->size && !x->is_swapped && x->size > 2;
    const struct line f32 = {.start = x->start, .step = 4, .size = 4};
    const struct line f64 = {.start = x->start, .step = 8, .size = 8};
    for (npy_intp i = 0; is_plain && x->size == 4 && i < x->n; i++)
        count += bits_at(&f32, i) == SIGN;
    for (npy_intp i = 0; is_plain && x->size == 8 && i < x->n; i++)
        count += bits_at(&f64, i) == SIGN;
    for (npy_intp i = 0; !is_plain && i < x->n; i++)
        count += bits_at(x, i) == SIGN;
    return count;
}

/* -0 comes before +0, and each NaN becomes the positive quiet one. Some of NumPy's sorts make their
   own NaNs, and copy one zero over another, so the negative ones have been counted before. */
static void order_equal_floats(const struct line *x, npy_intp negative)
{
    for (npy_intp i = x->n - 1; i >= 0 && (bits_at(x, i) & ~SIGN) > x->infinity; i--)
        set_bits(x, i, x->quiet_nan);
    for (npy_intp i = 0, seen = 0; negative && i < x->n; i++)
        if (!(bits_at(x, i) & ~SIGN))
            set_bits(x, i, seen++ < negative ? SIGN : 0);
}

static PyArrayIterObject *lines_of(PyArrayObject *x, int axis)
{
    return (PyArrayIterObject *)PyArray_IterAllButAxis((PyObject *)x, &axis);
}

static PyObject *sort(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                      PyObject *keywords)
{
    PyArrayObject *x = (PyArrayObject *)self;
    bool whole = false;
    const int axis = unstable_axis(x, (struct call){arguments, count, keywords}, &whole);
    if (axis < 0 || !PyArray_ISFLOAT(x))
        return numpy_sort(self, arguments, count, keywords);

    struct line line = line_of(x, axis);
    PyArrayIterObject *before = lines_of(x, axis), *after = before ? lines_of(x, axis) : NULL;
    npy_intp *negative = after ? PyMem_Calloc((size_t)after->size, sizeof *negative) : NULL;
    while (negative && PyArray_ITER_NOTDONE(before)) {
        line.start = before->dataptr;
        negative[before->index] = negative_zeros(&line);
        PyArray_ITER_NEXT(before);
    }
    PyObject *result = negative ? numpy_sort(self, arguments, count, keywords) : PyErr_NoMemory();
    while (negative && result && PyArray_ITER_NOTDONE(after)) {
        line.start = after->dataptr;
        order_equal_floats(&line, negative[after->index]);
        PyArray_ITER_NEXT(after);
    }
    PyMem_Free(negative);
    Py_XDECREF(before);
    Py_XDECREF(after);
    return result;
}

/* Numbers tie if their keys are equal. */
static inline uint64_t key_at(const struct line *x, npy_intp i)
{
    const uint64_t bits = bits_at(x, i), size = bits & ~SIGN;
    return !x->infinity ? bits : size > x->infinity ? x->quiet_nan : size ? bits : 0;
}

/* Sorts n indices that lie `step` indices apart. */
static int sort_run(npy_intp *order, npy_intp n, npy_intp step)
{
    if (n > SHORT_RUN) {
        const npy_intp stride = step * (npy_intp)sizeof *order;
        PyObject *run =
            PyArray_New(&PyArray_Type, 1, &n, NPY_INTP, &stride, order, 0, NPY_ARRAY_BEHAVED, NULL);
        const int status = run ? numpy_c_sort((PyArrayObject *)run, 0, NPY_QUICKSORT) : -1;
        Py_XDECREF(run);
        return status;
    }
    for (npy_intp i = 1, k = 0; i < n; i++) {
        const npy_intp index = order[i * step];
        for (k = i; k > 0 && order[(k - 1) * step] > index; k--)
            order[k * step] = order[(k - 1) * step];
        order[k * step] = index;
    }
    return 0;
}

/* Among ties, the lowest index comes first. */
static int order_ties(PyArrayObject *x, PyArrayObject *indices, int axis)
{
    struct line line = line_of(x, axis);
    const npy_intp step = PyArray_STRIDE(indices, axis) / (npy_intp)sizeof(npy_intp);
    PyArrayIterObject *lines = lines_of(x, axis), *orders = lines ? lines_of(indices, axis) : NULL;
    int status = orders ? 0 : -1;
    while (!status && PyArray_ITER_NOTDONE(lines)) {
        npy_intp *order = (npy_intp *)orders->dataptr;
        line.start = lines->dataptr;
        for (npy_intp first = 0, end = 1; !status && first < line.n; first = end++) {
            const uint64_t key = key_at(&line, order[first * step]);
            while (end < line.n && key_at(&line, order[end * step]) == key)
                end++;
            status = sort_run(order + first * step, end - first, step);
        }
        PyArray_ITER_NEXT(lines);
        PyArray_ITER_NEXT(orders);
    }
    Py_XDECREF(lines);
    Py_XDECREF(orders);
    return status;
}

static PyObject *argsort(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                         PyObject *keywords)
{
    bool whole = false;
    int axis =
        unstable_axis((PyArrayObject *)self, (struct call){arguments, count, keywords}, &whole);
    PyObject *result = numpy_argsort(self, arguments, count, keywords);
    if (!result || axis < 0)
        return result;
    axis = whole ? NPY_RAVEL_AXIS : axis;
    PyArrayObject *x = (PyArrayObject *)PyArray_CheckAxis((PyArrayObject *)self, &axis, 0);
    PyArrayObject *indices = (PyArrayObject *)result;
    if (!x || (PyArray_SAMESHAPE(x, indices) && order_ties(x, indices, axis)))
        Py_CLEAR(result);
    Py_XDECREF(x);
    return result;
}

/* Other packages' C code gets the stable sorts. */
static NPY_SORTKIND stable(NPY_SORTKIND kind)
{
    return (NPY_SORTKIND)((kind & ~NPY_HEAPSORT) | NPY_STABLESORT);
}

static int c_sort(PyArrayObject *x, int axis, NPY_SORTKIND kind)
{
    return numpy_c_sort(x, axis, PyArray_ISFLOAT(x) ? stable(kind) : kind);
}

static PyObject *c_argsort(PyArrayObject *x, int axis, NPY_SORTKIND kind)
{
    return numpy_c_argsort(x, axis, PyArray_ISNUMBER(x) ? stable(kind) : kind);
}

PyObject *replace_sorts(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    numpy_sort = replace_method("sort", sort);
    numpy_argsort = replace_method("argsort", argsort);
    numpy_c_sort = replace_in_table((void *)&PyArray_Sort, (void *)c_sort);
    numpy_c_argsort = replace_in_table((void *)&PyArray_ArgSort, (void *)c_argsort);
    Py_RETURN_NONE;
}
