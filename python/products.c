#include "products.h"

#include "arrays.h"
#include "statuses.h"
#include "tensors/operations.h"

PyObject *multiply_stacks(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyArrayObject *a = NULL, *b = NULL, *c = NULL;
    int type = 0;
    if (!PyArg_ParseTuple(arguments, "iO!O!O!", &type, &PyArray_Type, &a, &PyArray_Type, &b,
                          &PyArray_Type, &c))
        return NULL;
    struct tensor t[ARRAYS];
    lb_status status = !tensor_of_array(a, type, &t[X])   ? LB_BAD_A
                       : !tensor_of_array(b, type, &t[Y]) ? LB_BAD_B
                       : !tensor_of_array(c, type < LB_TYPE_F32 ? LB_TYPE_F32 : type, &t[OUT])
                           ? LB_BAD_OUT
                           : LB_SUCCESS;
    PyThreadState *state = PyEval_SaveThread();
    status = status ? status : multiply_tensors(&(struct place){0}, t);
    PyEval_RestoreThread(state);
    return unusable_or_error(status);
}

static void clear_other_triangles(char *a, int64_t n, int64_t rows, int64_t size, bool lower)
{
    for (int64_t row = 0; row < rows; row++, a += n * size) {
        int64_t i = row % n;
        memset(a + (lower ? i + 1 : 0) * size, 0, (size_t)((lower ? n - i - 1 : i) * size));
    }
}

PyObject *factor_stack(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyArrayObject *stack = NULL, *minors = NULL;
    int type = 0, lower = 0;
    if (!PyArg_ParseTuple(arguments, "iO!pO!", &type, &PyArray_Type, &stack, &lower, &PyArray_Type,
                          &minors))
        return NULL;
    int64_t n = PyArray_DIM(stack, PyArray_NDIM(stack) - 1), count = PyArray_SIZE(minors);
    void *a = PyArray_DATA(stack);
    PyThreadState *state = PyEval_SaveThread();
#define POTRF(name)                                                                        \
    lb_potrf_batch_##name(LB_ROW_MAJOR, lower ? LB_LOWER : LB_UPPER, n, a, n, n *n, count, \
                          PyArray_DATA(minors))
    lb_status status = type == LB_TYPE_F32    ? POTRF(f32)
                       : type == LB_TYPE_F64  ? POTRF(f64)
                       : type == LB_TYPE_CF32 ? POTRF(cf32)
                                              : POTRF(cf64);
    clear_other_triangles(a, n, n * count, PyArray_ITEMSIZE(stack), lower);
    PyEval_RestoreThread(state);
    return none_or_error(status == LB_NOT_POSITIVE_DEFINITE ? LB_SUCCESS : status);
}
