#include "sums.h"

#include <lastbit/lastbit.h>

#include "arrays.h"
#include "sum_warnings.h"
#include "sums/layout.h"
#include "tensors/axes.h"

static const char *const names[] = {
    "",          "sum",     "mean",        "norm", "dot", "dot",
    "logsumexp", "softmax", "log_softmax", "var",  "std", [LB_CUMSUM] = "cumsum"};

static lb_status accumulate(const lb_reduction *r, char *const at[ARRAYS])
{
    for (lb_i64 k = 0; k < r->lines * sums_for_result(r->operation, r->type); k++) {
        if (is_wide(r->type))
            lb_accumulator_clear_f64((lb_accumulator_f64 *)at[OUT] + k);
        else
            lb_accumulator_clear_f32((lb_accumulator_f32 *)at[OUT] + k);
    }
    return lb_accumulate(r, at[X], at[Y], at[OUT]);
}

static PyObject *conclude(lb_status status, int operation, int flags)
{
    if (status)
        return PyErr_Format(PyExc_ValueError, "%s", lb_status_message(status));
    if (flags && PyUFunc_GiveFloatingpointErrors(names[operation], flags) < 0)
        return NULL;
    Py_RETURN_TRUE;
}

static bool arrays_match(const lb_reduction *r, uint64_t reduced, PyArrayObject *const a[ARRAYS])
{
    npy_intp out_size = r->result_type ? element_size(r->result_type)
                                       : sums_for_result(r->operation, r->type) *
                                             (npy_intp)size_of_accumulator(is_wide(r->type));
    bool match = PyArray_SAMESHAPE(a[X], a[Y]) && PyArray_NDIM(a[OUT]) == PyArray_NDIM(a[X]) &&
                 PyArray_ITEMSIZE(a[X]) == element_size(r->type) &&
                 PyArray_ITEMSIZE(a[Y]) == element_size(r->type) &&
                 PyArray_ITEMSIZE(a[OUT]) == out_size;
    for (int i = 0; match && i < PyArray_NDIM(a[X]); i++)
        match = PyArray_DIM(a[OUT], i) ==
                (reduced >> i & 1 && !keeps_length(r->operation) ? 1 : PyArray_DIM(a[X], i));
    return match;
}

/* The accumulators of the lines in one call must be neighbours. */
static lb_i64 merit_for_accumulators(const struct shared_axis *a, lb_i64 step)
{
    return a->stride[OUT] == 1 ? merit_as_lines(a, step) : 0;
}

/* For terms that are not one run of memory. Returns whether they make two axes, and are worth
   reading where they lie. The library pays for each layer, and reads contiguous elements best. */
static bool find_layers(const struct tensor t[ARRAYS], uint64_t reduced, struct walk *w,
                        struct shared_axis *element, struct layers *layers)
{
    enum { LONG_RUN = 64, FEW_LAYERS = 256 };
    (void)split_axes(t, ARRAYS, ~reduced, element, w); /* whose others are then the reduced axes */
    if (join_axes(w->others, w->other_count) != 2)
        return false;
    const bool is_swapped = llabs(w->others[0].stride[X]) > llabs(w->others[1].stride[X]);
    const struct shared_axis inner = w->others[is_swapped], outer = w->others[!is_swapped];
    const bool takes_inner = inner.length >= least(LONG_RUN, outer.length);
    const struct shared_axis *layer = takes_inner ? &outer : &inner;
    (void)split_axes(t, ARRAYS, reduced, element, w);
    *element = takes_inner ? inner : outer;
    *layers = (struct layers){layer->length, layer->stride[X], layer->stride[Y]};
    return element->length >= LONG_RUN || layers->count <= FEW_LAYERS;
}

static PyObject *walk_lines(lb_reduction r, uint64_t reduced, PyArrayObject *const a[ARRAYS])
{
    struct tensor t[ARRAYS];
    struct shared_axis element;
    struct layers layers = {1, 0, 0};
    struct walk w;
    bool usable = PyArray_ISWRITEABLE(a[OUT]);
    for (int k = 0; k < ARRAYS; k++)
        usable &= tensor_of_array(a[k], k == OUT ? r.result_type : r.type, &t[k]);
    const bool takes_layers =
        r.result_type && !adds_exponentials(r.operation) && !keeps_length(r.operation);
    if (!usable || !(split_axes(t, ARRAYS, reduced, &element, &w) ||
                     (takes_layers && find_layers(t, reduced, &w, &element, &layers))))
        Py_RETURN_FALSE;
    choose_line(&w, r.result_type ? merit_as_lines : merit_for_accumulators, element.stride[X]);
    r.lines = w.line.length;
    r.n = element.length;
    r.x = (lb_strides){w.line.stride[X], element.stride[X]};
    if (!is_variance(r.operation)) /* which keeps its ddof there */
        r.y = (lb_strides){w.line.stride[Y], element.stride[Y]};
    r.out = (lb_strides){r.lines == 1 ? 1 : w.line.stride[OUT], element.stride[OUT]};

    lb_status status = LB_SUCCESS;
    int flags = 0;
    PyThreadState *state = PyEval_SaveThread();
    for (npy_intp call = 0; call < calls_in_walk(&w) && !status; call++) {
        char *const at[] = {start_of_call(&w, t, X, call, 0), start_of_call(&w, t, Y, call, 0),
                            start_of_call(&w, t, OUT, call, 0)};
        status = r.result_type ? lb_reduce_layers_(&r, &layers, at[X], at[Y], at[OUT])
                               : accumulate(&r, at);
        flags |= status ? 0 : warnings_of_sums(&r, &layers, at);
    }
    PyEval_RestoreThread(state);
    return conclude(status, r.operation, flags);
}

PyObject *reduce_lines(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    lb_reduction r = {0};
    PyObject *axes = NULL;
    PyArrayObject *a[ARRAYS] = {NULL};
    if (!PyArg_ParseTuple(arguments, "iLiiO!O!O!O!", &r.operation, &r.y.element, &r.type,
                          &r.result_type, &PyTuple_Type, &axes, &PyArray_Type, &a[X], &PyArray_Type,
                          &a[Y], &PyArray_Type, &a[OUT]))
        return NULL;
    uint64_t reduced = 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(axes); i++)
        reduced |= UINT64_C(1) << (PyLong_AsLong(PyTuple_GET_ITEM(axes, i)) & 63);
    if (PyErr_Occurred() || !arrays_match(&r, reduced, a))
        return PyErr_Format(PyExc_ValueError, "_reduce_lines needs arrays that match");
    return walk_lines(r, reduced, a);
}

/* The type of an ndarray whose results have that type too, or 0. */
static int plain_type(PyObject *x, int operation)
{
    const int type = PyArray_CheckExact(x) ? type_of_array((PyArrayObject *)x) : 0;
    const bool takes_complex = !has_real_result(operation) && !adds_exponentials(operation);
    return type >= LB_TYPE_F32 && type <= (takes_complex ? LB_TYPE_CF64 : LB_TYPE_F64) ? type : 0;
}

/* Gives a real sum the type that `dtype` names, if that is np.float32 or np.float64. Returns
   NumPy's number for the result's type, or NPY_NOTYPE. */
static int choose_result_type(lb_reduction *r, PyObject *dtype, PyArrayObject *x)
{
    r->result_type = r->type;
    if (dtype == Py_None)
        return PyArray_TYPE(x);
    const bool wide = dtype == (PyObject *)&PyDoubleArrType_Type;
    if (parts_of(r->type) == 2 || adds_exponentials(r->operation) ||
        !(wide || dtype == (PyObject *)&PyFloatArrType_Type))
        return NPY_NOTYPE;
    r->result_type = wide ? LB_TYPE_F64 : LB_TYPE_F32;
    return wide ? NPY_DOUBLE : NPY_FLOAT;
}

static uint64_t plain_axis(PyObject *axis, int ndim)
{
    int overflow = 0;
    long k = PyLong_CheckExact(axis) ? PyLong_AsLongAndOverflow(axis, &overflow) : ndim;
    return !overflow && k >= -ndim && k < ndim ? UINT64_C(1) << (k < 0 ? k + ndim : k) : 0;
}

/* A bit for each axis that is reduced, or none if that takes more thought. */
static uint64_t plain_axes(PyObject *axis, int ndim)
{
    if (axis == Py_None)
        return ndim < 64 ? (UINT64_C(1) << ndim) - 1 : 0;
    if (!PyTuple_CheckExact(axis))
        return plain_axis(axis, ndim);
    uint64_t all = 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(axis); i++) {
        const uint64_t one = plain_axis(PyTuple_GET_ITEM(axis, i), ndim);
        if (!one || all & one)
            return 0;
        all |= one;
    }
    return all;
}

PyObject *reduce_plainly(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    lb_reduction r = {0};
    PyObject *x = NULL, *y = NULL, *axis = NULL, *dtype = Py_None;
    int keepdims = 0;
    if (!PyArg_ParseTuple(arguments, "iOOOp|O", &r.operation, &x, &y, &axis, &keepdims, &dtype))
        return NULL;
    PyArrayObject *a[ARRAYS] = {(PyArrayObject *)x, (PyArrayObject *)y};
    r.type = plain_type(x, r.operation);
    const bool is_plain =
        r.type && r.type == plain_type(y, r.operation) && PyArray_SAMESHAPE(a[X], a[Y]);
    const int number = is_plain ? choose_result_type(&r, dtype, a[X]) : NPY_NOTYPE;
    const uint64_t reduced = number != NPY_NOTYPE ? plain_axes(axis, PyArray_NDIM(a[X])) : 0;
    if (!reduced || (keeps_length(r.operation) && !PyArray_IS_C_CONTIGUOUS(a[X])))
        Py_RETURN_NONE;
    const uint64_t shrunk = keeps_length(r.operation) ? 0 : reduced;

    npy_intp shape[NPY_MAXDIMS], kept[NPY_MAXDIMS];
    PyArray_Dims wanted = {kept, 0};
    for (int i = 0; i < PyArray_NDIM(a[X]); i++) {
        shape[i] = shrunk >> i & 1 ? 1 : PyArray_DIM(a[X], i);
        if (keepdims || !(shrunk >> i & 1))
            kept[wanted.len++] = shape[i];
    }
    a[OUT] = (PyArrayObject *)PyArray_SimpleNew(PyArray_NDIM(a[X]), shape, number);
    PyObject *done = a[OUT] ? walk_lines(r, reduced, a) : NULL;
    PyObject *result =
        done == Py_True
            ? PyArray_Return((PyArrayObject *)PyArray_Newshape(a[OUT], &wanted, NPY_CORDER))
        : done ? Py_NewRef(Py_None)
               : NULL;
    Py_XDECREF(done);
    Py_XDECREF(a[OUT]);
    return result;
}

/* The number of items of this size, or -1 if the array is not made of them. */
static npy_intp count_of(PyArrayObject *x, npy_intp size)
{
    return PyArray_IS_C_CONTIGUOUS(x) && PyArray_NBYTES(x) % size == 0 ? PyArray_NBYTES(x) / size
                                                                       : -1;
}

PyObject *merge_accumulators(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    int wide = 0, flags = 0;
    PyArrayObject *into = NULL, *other = NULL;
    if (!PyArg_ParseTuple(arguments, "pO!O!", &wide, &PyArray_Type, &into, &PyArray_Type, &other))
        return NULL;
    const npy_intp size = (npy_intp)size_of_accumulator(wide), count = count_of(into, size);
    lb_status status = count < 0 || count != count_of(other, size) || !PyArray_ISWRITEABLE(into)
                           ? LB_BAD_ACCUMULATOR
                           : LB_SUCCESS;
    PyThreadState *state = PyEval_SaveThread();
    for (npy_intp k = 0; k < count && !status; k++) {
        char *a = PyArray_BYTES(into) + k * size, *b = PyArray_BYTES(other) + k * size;
        unsigned seen = (unsigned)(a[AT_SEEN] | b[AT_SEEN]);
        flags |= (seen & SEEN_NOT_FINITE) == SEEN_INFINITIES ? NPY_FPE_INVALID : 0;
        status = wide ? lb_accumulator_merge_f64((void *)a, (void *)b)
                      : lb_accumulator_merge_f32((void *)a, (void *)b);
    }
    PyEval_RestoreThread(state);
    return conclude(status, LB_SUM, flags);
}

PyObject *round_accumulators(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    int operation = 0, terms = 0, type = 0, flags = 0;
    long long ddof = 0;
    PyArrayObject *from = NULL, *out = NULL;
    if (!PyArg_ParseTuple(arguments, "iLiiO!O!", &operation, &ddof, &terms, &type, &PyArray_Type,
                          &from, &PyArray_Type, &out))
        return NULL;
    type = part_type(type);
    const bool wide = is_wide(terms);
    const int each = is_variance(operation) ? sums_for_result(operation, terms) : 1;
    const npy_intp size = each * (npy_intp)size_of_accumulator(wide), count = count_of(from, size);
    lb_status status =
        count < 0 || count != count_of(out, part_size(type)) || !PyArray_ISBEHAVED(out)
            ? LB_BAD_OUT
            : LB_SUCCESS;
    PyThreadState *state = PyEval_SaveThread();
    for (npy_intp k = 0; k < count && !status; k++) {
        char *a = PyArray_BYTES(from) + k * size, *to = PyArray_BYTES(out) + k * part_size(type);
        if (is_variance(operation))
            status = wide ? lb_accumulator_var_f64((void *)a, each - 1, operation, ddof, type, to)
                          : lb_accumulator_var_f32((void *)a, each - 1, operation, ddof, type, to);
        else
            status = wide ? lb_accumulator_result_f64((void *)a, operation, type, to)
                          : lb_accumulator_result_f32((void *)a, operation, type, to);
        if (!status && kind_at(to, type) > kind_of_seen((unsigned)a[AT_SEEN]))
            flags |= kind_at(to, type) == INFINITE ? NPY_FPE_OVERFLOW : NPY_FPE_INVALID;
    }
    PyEval_RestoreThread(state);
    return conclude(status, operation, flags);
}
