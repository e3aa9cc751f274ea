/* NumPy has a sort and a selection for each instruction set, which leave ties in different orders.
   Its sorts still do the work here, and the ties are put in order afterwards. */
#include "switch.h"

#include "runtime/vectorised.h"

static PyArray_SortFunc *numpy_sort[NPY_NTYPES_LEGACY];
static PyArray_ArgSortFunc *numpy_argsort[NPY_NTYPES_LEGACY];

/* In `sort`, -0 comes before +0, and each NaN becomes the positive quiet one, as it does in some
   of NumPy's. Those may also copy one zero over another, so the negative ones are counted first. */
#define SORT(NUMBER, word, SIGN, INFINITE, QUIET_NAN)                                   \
    VECTORISED static npy_intp negative_zeros_##NUMBER(const word *x, npy_intp n)       \
    {                                                                                   \
        npy_intp count = 0;                                                             \
        for (npy_intp i = 0; i < n; i++)                                                \
            count += x[i] == SIGN;                                                      \
        return count;                                                                   \
    }                                                                                   \
                                                                                        \
    static int sort_##NUMBER(void *data, npy_intp n, void *array)                       \
    {                                                                                   \
        word *x = data;                                                                 \
        npy_intp negative = negative_zeros_##NUMBER(x, n), low = 0;                     \
        const int status = numpy_sort[NUMBER](data, n, array);                          \
        for (; n > 0 && (x[n - 1] & (SIGN - 1)) > INFINITE; n--)                        \
            x[n - 1] = QUIET_NAN;                                                       \
        for (npy_intp high = n; negative && low < high;) { /* the first of the zeros */ \
            const npy_intp middle = low + (high - low) / 2;                             \
            if (x[middle] > SIGN)                                                       \
                low = middle + 1;                                                       \
            else                                                                        \
                high = middle;                                                          \
        }                                                                               \
        for (npy_intp i = low; negative && i < n && !(x[i] & (SIGN - 1)); i++)          \
            x[i] = i - low < negative ? SIGN : 0;                                       \
        return status;                                                                  \
    }

SORT(NPY_HALF, uint16_t, 0x8000, 0x7c00, 0x7e00)
SORT(NPY_FLOAT, uint32_t, 0x80000000, 0x7f800000, 0x7fc00000)
SORT(NPY_DOUBLE, uint64_t, 0x8000000000000000, 0x7ff0000000000000, 0x7ff8000000000000)

/* In `argsort`, the lowest index comes first. */
#define ARGSORT(NUMBER, type)                                                         \
    static int argsort_##NUMBER(void *data, npy_intp *order, npy_intp n, void *array) \
    {                                                                                 \
        const type *x = data;                                                         \
        int status = numpy_argsort[NUMBER](data, order, n, array);                    \
        for (npy_intp first = 0, end = 1; !status && first < n; first = end++) {      \
            const type key = x[order[first]];                                         \
            while (end < n && (x[order[end]] == key || key != key))                   \
                end++;                                                                \
            if (end - first > 1)                                                      \
                status = numpy_sort[NPY_INTP](order + first, end - first, NULL);      \
        }                                                                             \
        return status;                                                                \
    }

/* The types that have an argsort in vectors. */
#define EACH_WIDE_TYPE(X)                \
    X(NPY_INT, int)                      \
    X(NPY_UINT, unsigned)                \
    X(NPY_LONG, long)                    \
    X(NPY_ULONG, unsigned long)          \
    X(NPY_LONGLONG, long long)           \
    X(NPY_ULONGLONG, unsigned long long) \
    X(NPY_FLOAT, float)                  \
    X(NPY_DOUBLE, double)

EACH_WIDE_TYPE(ARGSORT) /* NOLINT(misc-redundant-expression): the NaNs are last, and all tie */

typedef PyObject *method(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                         PyObject *keywords);

/* NumPy selects in vectors only if it is asked for one place, so that place is named twice. Any
   argument that it would refuse goes to it as it is. */
static PyObject *select_without_vectors(method *numpys, PyObject *self, PyObject *const *arguments,
                                        Py_ssize_t count, PyObject *keywords)
{
    enum { MOST_ARGUMENTS = 8 };
    const Py_ssize_t all = count + (keywords ? PyTuple_GET_SIZE(keywords) : 0);
    Py_ssize_t k = 0;
    while (!count && k < all &&
           PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, k), "kth"))
        k++;
    PyArrayObject *places =
        k < all && all <= MOST_ARGUMENTS ? (PyArrayObject *)PyArray_FROM_O(arguments[k]) : NULL;
    PyErr_Clear();
    if (!places || PyArray_NDIM(places) > 1 || PyArray_SIZE(places) != 1) {
        Py_XDECREF(places);
        return numpys(self, arguments, count, keywords);
    }

    PyObject *changed[MOST_ARGUMENTS];
    memcpy((void *)changed, (const void *)arguments, (size_t)all * sizeof(PyObject *));
    changed[k] = PyObject_CallMethod((PyObject *)places, "repeat", "i", 2);
    PyObject *result = changed[k] ? numpys(self, changed, count, keywords) : NULL;
    Py_XDECREF(changed[k]);
    Py_DECREF(places);
    return result;
}

#define SELECTION(name)                                                                 \
    static method *numpy_##name;                                                        \
    static PyObject *name(PyObject *self, PyObject *const *arguments, Py_ssize_t count, \
                          PyObject *keywords)                                           \
    {                                                                                   \
        return select_without_vectors(numpy_##name, self, arguments, count, keywords);  \
    }

SELECTION(partition)
SELECTION(argpartition)

/* Returns NumPy's own. One of another kind stays, and the caller's known answers show that. */
static method *replace_method(const char *name, method *ours)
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

/* The descriptors of NumPy's own types are never freed. */
static PyArray_ArrFuncs *functions_of(int number)
{
    PyArray_Descr *type = PyArray_DescrFromType(number);
    Py_DECREF(type);
    return PyDataType_GetArrFuncs(type);
}

#define REPLACE(kind, NUMBER, ours)                                   \
    numpy_##kind[NUMBER] = functions_of(NUMBER)->kind[NPY_QUICKSORT]; \
    functions_of(NUMBER)->kind[NPY_QUICKSORT] = ours;
#define REPLACE_ARGSORT(NUMBER, type) REPLACE(argsort, NUMBER, argsort_##NUMBER)

PyObject *replace_sorts(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    numpy_sort[NPY_INTP] = functions_of(NPY_INTP)->sort[NPY_QUICKSORT];
    REPLACE(sort, NPY_HALF, sort_NPY_HALF)
    REPLACE(sort, NPY_FLOAT, sort_NPY_FLOAT)
    REPLACE(sort, NPY_DOUBLE, sort_NPY_DOUBLE)
    EACH_WIDE_TYPE(REPLACE_ARGSORT)
    numpy_partition = replace_method("partition", partition);
    numpy_argpartition = replace_method("argpartition", argpartition);
    Py_RETURN_NONE;
}
