#include "products.h"

#include "lines.h"
#include "statuses.h"

/* How BLAS describes a row-major matrix. ld is 0 if it cannot. */
struct matrix {
    int trans;
    int64_t ld;
};

/* The stride of an axis of length 1 does not matter. */
static struct matrix matrix_of(const struct axis *rows, const struct axis *columns, int array)
{
    npy_intp down = rows->stride[array], along = columns->stride[array];
    if ((columns->length == 1 || along == 1) && (rows->length == 1 || down >= columns->length))
        return (struct matrix){LB_NO_TRANS, rows->length == 1 ? columns->length : down};
    if ((rows->length == 1 || down == 1) && (columns->length == 1 || along >= rows->length))
        return (struct matrix){LB_TRANS, columns->length == 1 ? rows->length : along};
    return (struct matrix){LB_NO_TRANS, 0};
}

struct plan {
    struct walk stack;
    struct axis m, n, k;
    struct matrix a, b, c;
};

/* A stack of matrices times one matrix is a single product, if their rows are evenly spaced. */
static void join_rows(struct plan *p)
{
    const struct axis *batch = &p->stack.line;
    struct axis rows = p->m.length == 1 ? *batch : p->m;
    rows.length = p->m.length * batch->length;
    if (batch->stride[Y] == 0 && (p->m.length == 1 || continues(&p->m, batch)) &&
        matrix_of(&rows, &p->k, X).ld) {
        p->m = rows;
        p->stack.line.length = 1;
    }
}

#define GEMM(name, T, ...)                                                                        \
    lb_gemm_batch_##name(LB_ROW_MAJOR, p->a.trans, p->b.trans, p->m.length, p->n.length,          \
                         p->k.length, (T){__VA_ARGS__}, a, p->a.ld, batch->stride[X], b, p->b.ld, \
                         batch->stride[Y], (T){0}, c, p->c.ld, batch->stride[OUT], batch->length)

static lb_status multiply(int type, const struct plan *p, const void *a, const void *b, void *c)
{
    const struct axis *batch = &p->stack.line;
    return type == LB_TYPE_BF16   ? GEMM(bf16, float, 1)
           : type == LB_TYPE_F16  ? GEMM(f16, float, 1)
           : type == LB_TYPE_F32  ? GEMM(f32, float, 1)
           : type == LB_TYPE_F64  ? GEMM(f64, double, 1)
           : type == LB_TYPE_CF32 ? GEMM(cf32, lb_cf32, 1, 0)
                                  : GEMM(cf64, lb_cf64, 1, 0);
}

static bool is_usable(PyArrayObject *x)
{
    for (int i = 0; i < PyArray_NDIM(x); i++)
        if (PyArray_STRIDE(x, i) % PyArray_ITEMSIZE(x))
            return false;
    return PyArray_ISBEHAVED_RO(x);
}

static struct axis axis_of(npy_intp length, npy_intp a, npy_intp b, npy_intp c)
{
    return (struct axis){length, {a, b, c}};
}

PyObject *multiply_stacks(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyArrayObject *x[ARRAYS] = {0};
    int type = 0;
    if (!PyArg_ParseTuple(arguments, "iO!O!O!", &type, &PyArray_Type, x + X, &PyArray_Type, x + Y,
                          &PyArray_Type, x + OUT))
        return NULL;
    int row = PyArray_NDIM(x[OUT]) - 2, column = row + 1;
    struct plan p;
    plan_stack(x, row, &p.stack);
    p.m = axis_of(PyArray_DIM(x[OUT], row), stride_of(x[X], row), 0, stride_of(x[OUT], row));
    p.n = axis_of(PyArray_DIM(x[OUT], column), 0, stride_of(x[Y], column), 1);
    p.k = axis_of(PyArray_DIM(x[X], column), stride_of(x[X], column), stride_of(x[Y], row), 0);
    join_rows(&p);
    p.a = matrix_of(&p.m, &p.k, X);
    p.b = matrix_of(&p.k, &p.n, Y);
    p.c = matrix_of(&p.m, &p.n, OUT);
    int unusable = !p.a.ld || !is_usable(x[X]) ? 1 : !p.b.ld || !is_usable(x[Y]) ? 2 : 0;

    lb_status status = LB_SUCCESS;
    PyThreadState *state = PyEval_SaveThread();
    for (npy_intp i = 0; !unusable && !status && i < calls_in_walk(&p.stack); i++)
        status = multiply(type, &p, start_of_call(&p.stack, x, X, i),
                          start_of_call(&p.stack, x, Y, i), start_of_call(&p.stack, x, OUT, i));
    PyEval_RestoreThread(state);
    return status ? error_for(status) : PyLong_FromLong(unusable);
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
