/* NumPy's complex scalars have arithmetic of their own, which is fused on Arm. It still decides an
   operation's type, its warnings and its special values. A regular result is then computed again,
   as an array's would be. */
#include "switch.h"

#include <numpy/arrayscalars.h>

struct operation {
    PyUFuncGenericFunction formula; /* or else a loop of the library's */
    const struct loop *loop;
};

enum { MULTIPLY, DIVIDE, POWER_OF, OPERATIONS };

static struct {
    PyNumberMethods numpys;
    struct operation operations[OPERATIONS];
} types[2]; /* complex64, and complex128 */

static bool is_number(PyObject *x)
{
    return PyArray_IsScalar(x, Number) || PyArray_IsScalar(x, Bool) || PyArray_IsPythonNumber(x);
}

static PyObject *again(int kind, PyObject *a, PyObject *b, PyObject *result)
{
    const bool is_wide = result && Py_IS_TYPE(result, &PyCDoubleArrType_Type);
    const bool is_narrow = result && Py_IS_TYPE(result, &PyCFloatArrType_Type);
    if (!(is_wide || is_narrow) || Py_REFCNT(result) != 1 || !is_number(a) || !is_number(b))
        return result;
    const Py_complex z = PyComplex_AsCComplex(a), w = PyComplex_AsCComplex(b);
    if (PyErr_Occurred()) {
        Py_DECREF(result);
        return NULL;
    }
    double wide[] = {z.real, z.imag, w.real, w.imag};
    float narrow[4] = {0};
    for (int k = 0; is_narrow && k < 4; k++)
        narrow[k] = (float)wide[k];
    char *operands[] = {is_wide ? (char *)wide : (char *)narrow,
                        is_wide ? (char *)(wide + 2) : (char *)(narrow + 2),
                        is_wide ? (char *)&PyArrayScalar_VAL(result, CDouble)
                                : (char *)&PyArrayScalar_VAL(result, CFloat)};

    const struct operation *operation = &types[is_wide].operations[kind];
    if (operation->formula)
        operation->formula(operands, (npy_intp[]){1}, (npy_intp[]){0, 0, 0}, NULL);
    else if (is_regular(operation->loop, operands[0], operands[1]))
        operation->loop->one(1, operands);
    return result;
}

#define SLOTS(type, is_wide)                                                             \
    static PyObject *multiply_##type(PyObject *a, PyObject *b)                           \
    {                                                                                    \
        return again(MULTIPLY, a, b, types[is_wide].numpys.nb_multiply(a, b));           \
    }                                                                                    \
    static PyObject *divide_##type(PyObject *a, PyObject *b)                             \
    {                                                                                    \
        return again(DIVIDE, a, b, types[is_wide].numpys.nb_true_divide(a, b));          \
    }                                                                                    \
    static PyObject *power_##type(PyObject *a, PyObject *b, PyObject *modulus)           \
    {                                                                                    \
        return again(POWER_OF, a, b, types[is_wide].numpys.nb_power(a, b, modulus));     \
    }                                                                                    \
    static void replace_##type(PyNumberMethods *methods)                                 \
    {                                                                                    \
        types[is_wide].numpys = *methods;                                                \
        struct operation *operations = types[is_wide].operations;                        \
        operations[MULTIPLY].formula = find_in(arithmetic, "multiply_" #type)->function; \
        operations[DIVIDE].formula = find_in(arithmetic, "divide_" #type)->function;     \
        operations[POWER_OF].loop = loop_named("pow_" #type, strlen("pow_" #type));      \
        methods->nb_multiply = multiply_##type;                                          \
        methods->nb_true_divide = divide_##type;                                         \
        methods->nb_power = power_##type;                                                \
    }

SLOTS(cf32, false)
SLOTS(cf64, true)

PyObject *replace_scalar_arithmetic(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    replace_cf32(PyCFloatArrType_Type.tp_as_number);
    replace_cf64(PyCDoubleArrType_Type.tp_as_number);
    Py_RETURN_NONE;
}
