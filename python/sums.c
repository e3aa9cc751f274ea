#include "sums.h"

#include <lastbit/lastbit.h>

#include "arrays.h"
#include "sums/arguments.h"
#include "sums/layout.h"
#include "sums/rounding.h"
#include "tensors/axes.h"

enum { X, Y, OUT, ARRAYS };
enum kind { FINITE, INFINITE, NOT_A_NUMBER };

static const char *const names[] = {
    "",          "sum",     "mean",        "norm", "dot", "dot",
    "logsumexp", "softmax", "log_softmax", "var",  "std", [LB_CUMSUM] = "cumsum"};

static enum kind kind_of_seen(unsigned seen)
{
    return seen & SEEN_NAN ? NOT_A_NUMBER : seen & SEEN_INFINITIES ? INFINITE : FINITE;
}

/* The worse of an element's parts. */
INLINE enum kind kind_at(const char *element, int type)
{
    unsigned seen = 0;
    for (int part = 0; part < parts_of(type); part++) {
        uint64_t pattern = part_size(type) == 2   ? ((const uint16_t *)element)[part]
                           : part_size(type) == 4 ? ((const uint32_t *)element)[part]
                                                  : ((const uint64_t *)element)[part];
        seen |= term_of(pattern, format_of(type)).seen;
    }
    return kind_of_seen(seen);
}

/* Whether some input is as far from finite as the result, so that it deserves no warning. */
static bool is_explained(const lb_reduction *r, const char *x, const char *y, enum kind result)
{
    for (lb_i64 i = 0, size = element_size(r->type); i < r->n; i++)
        if (kind_at(x + i * r->x.element * size, r->type) >= result ||
            (reads_y(r->operation) && kind_at(y + i * r->y.element * size, r->type) >= result))
            return true;
    return false;
}

INLINE enum kind kind_of_result(const lb_reduction *r, const char *out, lb_i64 line, int type)
{
    if (type)
        return kind_at(out + line * r->out.line * element_size(type), type);
    int parts = sums_for_result(r->operation, r->type);
    npy_intp size = (npy_intp)size_of_accumulator(is_wide(r->type));
    const char *seen = out + line * parts * size + AT_SEEN;
    return kind_of_seen((unsigned)(seen[0] | seen[(parts - 1) * size]));
}

/* A NaN fills its row of a softmax, so the first result stands for the rest. */
INLINE int warnings_of_lines(const lb_reduction *r, char *const at[ARRAYS], int type)
{
    int flags = 0;
    for (lb_i64 line = 0, size = element_size(r->type); line < r->lines; line++) {
        enum kind kind = kind_of_result(r, at[OUT], line, type);
        int flag = kind == NOT_A_NUMBER ? NPY_FPE_INVALID : NPY_FPE_OVERFLOW;
        if (kind != FINITE && !(flags & flag) && (r->n || kind == NOT_A_NUMBER) &&
            !is_explained(r, at[X] + line * r->x.line * size, at[Y] + line * r->y.line * size,
                          kind))
            flags |= flag;
    }
    return flags;
}

/* Whether so many numbers, which are `step` numbers apart, are finite. Compilers vectorise this,
   since adding 1 to an exponent field of all ones is the only way to reach the sign. */
INLINE bool are_finite(const char *x, lb_i64 count, lb_i64 step, int type)
{
    const float_format f = format_of(type);
    const uint64_t field = infinity_pattern(f), one = single_bit(f.precision - 1);
    uint64_t wide = 0;
    uint32_t narrow = 0;
    for (lb_i64 i = 0; i < count; i++)
        if (f.width == 64)
            wide |= (((const uint64_t *)x)[i * step] & field) + one;
        else
            narrow |= ((f.width == 32 ? ((const uint32_t *)x)[i * step]
                                      : ((const uint16_t *)x)[i * step]) &
                       (uint32_t)field) +
                      (uint32_t)one;
    return !((wide | narrow) >> (f.width - 1));
}

static bool has_finite_results(const lb_reduction *r, const char *out)
{
    const int type = r->result_type, parts = parts_of(type);
    const bool by_lines = r->lines == 1 || llabs(r->out.element) < llabs(r->out.line);
    const lb_i64 runs = by_lines ? r->lines : r->n, count = by_lines ? r->n : r->lines;
    const lb_strides s = by_lines ? r->out : (lb_strides){r->out.element, r->out.line};
    bool finite = true;
    for (lb_i64 k = 0; finite && k < runs; k++) {
        const char *run = out + k * s.line * element_size(type);
        if (s.element == 1 && part_type(type) == LB_TYPE_F64)
            finite = are_finite(run, count * parts, 1, LB_TYPE_F64);
        else if (s.element == 1 && part_type(type) == LB_TYPE_F32)
            finite = are_finite(run, count * parts, 1, LB_TYPE_F32);
        else
            for (lb_i64 part = 0; part < parts; part++)
                finite &= are_finite(run + part * part_size(type), count, s.element * parts, type);
    }
    return finite;
}

/* A cumulative sum may overflow and come back, so every result counts, beside its own terms. */
static int warnings_of_prefixes(const lb_reduction *r, char *const at[ARRAYS])
{
    if (has_finite_results(r, at[OUT]))
        return 0;
    int flags = 0;
    for (lb_i64 line = 0; line < r->lines; line++) {
        enum kind worst = FINITE;
        for (lb_i64 i = 0; i < r->n && worst != NOT_A_NUMBER; i++) {
            const lb_i64 x = line * r->x.line + i * r->x.element;
            const lb_i64 out = line * r->out.line + i * r->out.element;
            const enum kind term = kind_at(at[X] + x * element_size(r->type), r->type);
            const enum kind result =
                kind_at(at[OUT] + out * element_size(r->result_type), r->result_type);
            worst = term > worst ? term : worst;
            if (result > worst)
                flags |= result == NOT_A_NUMBER ? NPY_FPE_INVALID : NPY_FPE_OVERFLOW;
        }
    }
    return flags;
}

static int warnings_of(const lb_reduction *r, char *const at[ARRAYS])
{
    return !has_results(r)                 ? 0
           : r->operation == LB_CUMSUM     ? warnings_of_prefixes(r, at)
           : r->result_type == LB_TYPE_F32 ? warnings_of_lines(r, at, LB_TYPE_F32)
           : r->result_type == LB_TYPE_F64 ? warnings_of_lines(r, at, LB_TYPE_F64)
                                           : warnings_of_lines(r, at, r->result_type);
}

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

static PyObject *walk_lines(lb_reduction r, uint64_t reduced, PyArrayObject *const a[ARRAYS])
{
    struct tensor t[ARRAYS];
    struct shared_axis element;
    struct walk w;
    bool usable = PyArray_ISWRITEABLE(a[OUT]);
    for (int k = 0; k < ARRAYS; k++)
        usable &= tensor_of_array(a[k], k == OUT ? r.result_type : r.type, &t[k]);
    if (!usable || !split_axes(t, ARRAYS, reduced, &element, &w))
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
        status = r.result_type ? lb_reduce(&r, at[X], at[Y], at[OUT]) : accumulate(&r, at);
        flags |= status ? 0 : warnings_of(&r, at);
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

static int code_of(PyObject *x)
{
    const int type = PyArray_CheckExact(x) ? type_of_array((PyArrayObject *)x) : 0;
    return type == LB_TYPE_F32 || type == LB_TYPE_F64 ? type : 0;
}

/* A bit for each axis that is reduced, or none if that takes more thought. */
static uint64_t plain_axes(PyObject *axis, int ndim)
{
    int overflow = 0;
    long k = PyLong_CheckExact(axis) ? PyLong_AsLongAndOverflow(axis, &overflow) : ndim;
    if (axis == Py_None)
        return ndim < 64 ? (UINT64_C(1) << ndim) - 1 : 0;
    return !overflow && k >= -ndim && k < ndim ? UINT64_C(1) << (k < 0 ? k + ndim : k) : 0;
}

PyObject *reduce_plainly(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    lb_reduction r = {0};
    PyObject *x = NULL, *y = NULL, *axis = NULL;
    int keepdims = 0;
    if (!PyArg_ParseTuple(arguments, "iOOOp", &r.operation, &x, &y, &axis, &keepdims))
        return NULL;
    PyArrayObject *a[ARRAYS] = {(PyArrayObject *)x, (PyArrayObject *)y};
    r.type = r.result_type = code_of(x);
    const bool is_plain = r.type && r.type == code_of(y) && PyArray_SAMESHAPE(a[X], a[Y]);
    const uint64_t reduced = is_plain ? plain_axes(axis, PyArray_NDIM(a[X])) : 0;
    if (!reduced || keeps_length(r.operation))
        Py_RETURN_NONE;

    npy_intp shape[NPY_MAXDIMS], kept[NPY_MAXDIMS];
    PyArray_Dims wanted = {kept, 0};
    for (int i = 0; i < PyArray_NDIM(a[X]); i++) {
        shape[i] = reduced >> i & 1 ? 1 : PyArray_DIM(a[X], i);
        if (keepdims || !(reduced >> i & 1))
            kept[wanted.len++] = shape[i];
    }
    a[OUT] = (PyArrayObject *)PyArray_SimpleNew(PyArray_NDIM(a[X]), shape, PyArray_TYPE(a[X]));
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
