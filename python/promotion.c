/* Chooses a loop when the arguments' types match none exactly.

   NumPy asks our promoter once for each combination of types, and remembers the answer. When the
   promoter changes nothing, the resolver takes the first loop that the arguments fit. The promoter
   is also the first to see bfloat16, by whatever way a ufunc is entered, so it adds those loops.
   That is why lastbit does not have to import ml_dtypes, which is slow. */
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
    /* dtype= chooses the loop, unless it is a comparison's bool. */
    if (fixed[ufunc->nin] && fixed[ufunc->nin] != &PyArray_BoolDType)
        return NULL;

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

/* Whether one of a ufunc's loops has these two inputs. */
static bool has_mixed_loop(const PyUFuncObject *ufunc, int first, int second)
{
    for (const struct typed_loop *t = row_of(ufunc)->loops; ufunc->nin == 2 && t->loop.call; t++)
        if (t->types[0] == first && t->types[1] == second)
            return true;
    return false;
}

static bool is_complex(const PyArray_DTypeMeta *type)
{
    return type == &PyArray_PyComplexDType || PyTypeNum_ISCOMPLEX(type->type_num);
}

/* An integer exponent stays an integer. In `power`, only one of 64 bits needs to. */
static bool keep_exponent(const PyUFuncObject *ufunc, PyArray_DTypeMeta *inputs[2])
{
    bool always = has_mixed_loop(ufunc, NPY_FLOAT, NPY_INT64);
    int number = inputs[1]->type_num;
    bool wide = PyTypeNum_ISINTEGER(number) && number >= NPY_LONG;
    if (!has_mixed_loop(ufunc, NPY_DOUBLE, NPY_INT64) || !is_integer(inputs[1]) ||
        !(always || wide))
        return false;
    bool is_float = inputs[0]->type_num == NPY_HALF || inputs[0]->type_num == NPY_FLOAT ||
                    inputs[0]->type_num == NPY_DOUBLE || is_bfloat16(inputs[0]);
    if (is_python_real(inputs[0]) ||
        (is_float ? !always : is_integer(inputs[0]) && row_of(ufunc)->like_divide))
        inputs[0] = &PyArray_DoubleDType;
    else if (!always)
        return false;
    inputs[1] = wide && PyTypeNum_ISUNSIGNED(number) ? &PyArray_UInt64DType : &PyArray_Int64DType;
    return true;
}

/* A real factor or divisor stays real, in the precision of the complex result. That is `result` if
   the caller has chosen it. */
static bool keep_real(const PyUFuncObject *ufunc, PyArray_DTypeMeta *inputs[2],
                      PyArray_DTypeMeta *result)
{
    int real = is_complex(inputs[0]), types[2] = {NPY_CDOUBLE, NPY_CDOUBLE};
    types[real] = NPY_DOUBLE;
    if (is_complex(inputs[real]) || !is_complex(inputs[!real]) ||
        !has_mixed_loop(ufunc, types[0], types[1]))
        return false;
    PyArray_DTypeMeta *other = is_bfloat16(inputs[real]) ? &PyArray_FloatDType : inputs[real];
    PyArray_DTypeMeta *common =
        result ? (PyArray_DTypeMeta *)Py_NewRef(result) : PyArray_CommonDType(inputs[!real], other);
    bool single = common == &PyArray_CFloatDType;
    bool served = single || common == &PyArray_CDoubleDType || common == &PyArray_PyComplexDType;
    Py_XDECREF(common);
    PyErr_Clear(); /* NumPy says in its own way that there is no loop. */
    if (served) {
        inputs[real] = single ? &PyArray_FloatDType : &PyArray_DoubleDType;
        inputs[!real] = single ? &PyArray_CFloatDType : &PyArray_CDoubleDType;
    }
    return served;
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
    for (int k = 0; k < ufunc->nargs; k++)
        chosen[k] = given[k];
    bool mixed =
        ufunc->nin == 2 && given[0] && given[1] && !fixed[0] && !fixed[1] &&
        (keep_real(ufunc, chosen, fixed[2]) || (!fixed[2] && keep_exponent(ufunc, chosen)));
    for (int k = 0; k < ufunc->nargs; k++) {
        chosen[k] = common && !mixed && k < ufunc->nin && !fixed[k] ? common : chosen[k];
        Py_XINCREF(chosen[k]);
    }
    return 0;
}

/* Whether a loop has each type that `wanted`, a tuple of dtypes and Nones, asks for. */
static bool has_types(const PyUFuncObject *ufunc, const int types[], PyObject *wanted)
{
    for (int k = 0; k < ufunc->nargs; k++) {
        PyObject *dtype = PyTuple_GET_ITEM(wanted, k);
        if (dtype != Py_None && ((PyArray_Descr *)dtype)->type_num != types[k])
            return false;
    }
    return true;
}

/* Whether a loop's exponent, if it has one, can hold the one that is given. */
static bool holds_exponent(const struct typed_loop *t, PyArrayObject **operands)
{
    return t->loop.in.count != 2 || t->loop.last_in.format != INTEGER ||
           PyArray_CanCastSafely(PyArray_TYPE(operands[1]), t->types[1]);
}

/* NumPy's resolver looks at the bfloat16 loops only if an input array has that type. This one also
   finds them for dtype= and signature=, which are in `wanted`. And where `wanted` names only the
   result, NumPy's would give an exponent that type too. */
static int resolve(PyUFuncObject *ufunc, NPY_CASTING casting, PyArrayObject **operands,
                   PyObject *wanted, PyArray_Descr **chosen)
{
    int bfloat16 = NPY_NOTYPE;
    for (int k = 0; wanted && k < ufunc->nargs; k++) {
        PyObject *dtype = PyTuple_GET_ITEM(wanted, k);
        if (dtype != Py_None && is_bfloat16(NPY_DTYPE(dtype)))
            bfloat16 = ((PyArray_Descr *)dtype)->type_num;
    }
    bool ours = bfloat16 != NPY_NOTYPE || (wanted && has_mixed_loop(ufunc, NPY_FLOAT, NPY_INT64));
    for (const struct typed_loop *t = row_of(ufunc)->loops; ours && t->loop.call; t++) {
        int types[MAX_OPERANDS] = {0};
        type_numbers(t, bfloat16, types);
        if (types[0] == NPY_NOTYPE || !has_types(ufunc, types, wanted) ||
            !holds_exponent(t, operands))
            continue;
        for (int k = 0; k < ufunc->nargs; k++)
            chosen[k] = PyArray_DescrFromType(types[k]);
        return 0;
    }
    return PyUFunc_DefaultTypeResolver(ufunc, casting, operands, wanted, chosen);
}

int add_promotion(PyUFuncObject *ufunc)
{
    ufunc->type_resolver = resolve;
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
