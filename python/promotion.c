/* Chooses a loop when the arguments' types match none exactly.

   NumPy asks our promoter once for each combination of types, and remembers the answer. When the
   promoter changes nothing, NumPy takes the first loop that the arguments fit. The promoter is also
   the first to see bfloat16, by whatever way a ufunc is entered, so it adds those loops. That is
   why lastbit does not have to import ml_dtypes, which is slow. */
#include "ufuncs.h"

/* A program that has a bfloat16 array or dtype has imported ml_dtypes. */
static bool is_bfloat16(const PyArray_DTypeMeta *type)
{
    if (!type || type->type_num < NPY_USERDEF)
        return false;
    PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "ml_dtypes");
    if (!module || !PyModule_Check(module))
        return false;
    PyObject *bfloat16 = PyDict_GetItemString(PyModule_GetDict(module), "bfloat16");
    return bfloat16 == (PyObject *)type->scalar_type;
}

static bool is_integer(const PyArray_DTypeMeta *type)
{
    return type == &PyArray_PyLongDType || PyTypeNum_ISINTEGER(type->type_num) ||
           PyTypeNum_ISBOOL(type->type_num);
}

static bool is_python_real(const PyArray_DTypeMeta *type)
{
    return type == &PyArray_PyLongDType || type == &PyArray_PyFloatDType;
}

/* The type that every input should take, or NULL to leave the choice to NumPy. `bfloat16` is that
   type if it is among the operands. The first input of a reduction has no type yet. */
static PyArray_DTypeMeta *common_type(const PyUFuncObject *ufunc, PyArray_DTypeMeta *const given[],
                                      PyArray_DTypeMeta *const fixed[], PyArray_DTypeMeta *bfloat16)
{
    /* NumPy applies dtype= to the inputs too, but only if it is one of its own types. A
       comparison's bool says nothing about them. */
    const PyArray_DTypeMeta *result = fixed[ufunc->nin];
    if (result && result != &PyArray_BoolDType)
        return result == bfloat16 ? bfloat16 : NULL;

    bool integers = row_of(ufunc)->like_divide, narrow = true;
    for (int k = 0; k < ufunc->nin; k++) {
        integers &= !given[k] || is_integer(given[k]);
        /* A Python number takes the type of the array beside it. */
        narrow &= !given[k] || given[k] == bfloat16 || is_python_real(given[k]);
    }
    if (integers)
        return &PyArray_DoubleDType;
    return narrow ? bfloat16 : NULL;
}

static int promote(PyObject *self, PyArray_DTypeMeta *const given[],
                   PyArray_DTypeMeta *const fixed[], PyArray_DTypeMeta *chosen[])
{
    PyUFuncObject *ufunc = (PyUFuncObject *)self;
    PyArray_DTypeMeta *bfloat16 = NULL;
    for (int k = 0; k < ufunc->nargs; k++)
        if (is_bfloat16(given[k]))
            bfloat16 = given[k];
    if (bfloat16 && add_bfloat16_loops(ufunc, bfloat16->type_num))
        return -1;

    PyArray_DTypeMeta *common = common_type(ufunc, given, fixed, bfloat16);
    for (int k = 0; k < ufunc->nargs; k++) {
        chosen[k] = common && k < ufunc->nin && !fixed[k] ? common : given[k];
        Py_XINCREF(chosen[k]);
    }
    return 0;
}

int add_promoter(PyUFuncObject *ufunc)
{
    PyObject *any_types = PyTuple_New(ufunc->nargs);
    for (int k = 0; any_types && k < ufunc->nargs; k++)
        PyTuple_SET_ITEM(any_types, k, Py_NewRef(Py_None));
    PyObject *promoter =
        any_types ? PyCapsule_New((void *)promote, "numpy._ufunc_promoter", NULL) : NULL;
    int failed = !promoter || PyUFunc_AddPromoter((PyObject *)ufunc, any_types, promoter);
    Py_XDECREF(any_types);
    Py_XDECREF(promoter);
    return failed;
}
