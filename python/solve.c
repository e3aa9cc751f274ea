/* Solves stacks of triangular systems. The last of the leading axes goes to the library as one
   batch, and a loop covers the others. Their strides are free, so a broadcast needs no copy. */
#include "solve.h"

static bool has_row_major_matrices(PyArrayObject *x)
{
    int last = PyArray_NDIM(x) - 1;
    npy_intp size = PyArray_ITEMSIZE(x), rows = PyArray_DIM(x, last - 1);
    npy_intp columns = PyArray_DIM(x, last);
    return PyArray_ISBEHAVED_RO(x) && (columns == 1 || PyArray_STRIDE(x, last) == size) &&
           (rows == 1 || PyArray_STRIDE(x, last - 1) == columns * size);
}

bool stacks_match(PyArrayObject *a, PyArrayObject *b)
{
    int axes = PyArray_NDIM(b);
    return axes >= 3 && PyArray_NDIM(a) == axes && PyArray_TYPE(a) == PyArray_TYPE(b) &&
           PyArray_CompareLists(PyArray_DIMS(a), PyArray_DIMS(b), axes - 1) &&
           PyArray_DIM(a, axes - 1) == PyArray_DIM(a, axes - 2) && has_row_major_matrices(a) &&
           has_row_major_matrices(b) && PyArray_ISWRITEABLE(b);
}

/* Where a batch starts, given its place in the row-major order of the other leading axes. */
static void *batch_start(PyArrayObject *x, npy_intp place)
{
    char *start = PyArray_BYTES(x);
    for (int axis = PyArray_NDIM(x) - 4; axis >= 0; axis--) {
        start += place % PyArray_DIM(x, axis) * PyArray_STRIDE(x, axis);
        place /= PyArray_DIM(x, axis);
    }
    return start;
}

static lb_status solve_batch(PyArrayObject *a_stack, PyArrayObject *b_stack, npy_intp place,
                             int uplo, int trans, int diag)
{
    const void *a = batch_start(a_stack, place);
    void *b = batch_start(b_stack, place);
    int axis = PyArray_NDIM(b_stack) - 3;
    int64_t count = PyArray_DIM(b_stack, axis), size = PyArray_ITEMSIZE(b_stack);
    int64_t n = PyArray_DIM(b_stack, axis + 1), k = PyArray_DIM(b_stack, axis + 2);
    int64_t stride_a = count > 1 ? PyArray_STRIDE(a_stack, axis) / size : 0;
    int64_t stride_b = count > 1 ? PyArray_STRIDE(b_stack, axis) / size : n * k;

    switch (PyArray_TYPE(b_stack)) {
    case NPY_FLOAT:
        return lb_trsm_batch_f32(LB_ROW_MAJOR, LB_LEFT, uplo, trans, diag, n, k, 1, a, n, stride_a,
                                 b, k, stride_b, count);
    case NPY_DOUBLE:
        return lb_trsm_batch_f64(LB_ROW_MAJOR, LB_LEFT, uplo, trans, diag, n, k, 1, a, n, stride_a,
                                 b, k, stride_b, count);
    case NPY_CFLOAT:
        return lb_trsm_batch_cf32(LB_ROW_MAJOR, LB_LEFT, uplo, trans, diag, n, k, (lb_cf32){1, 0},
                                  a, n, stride_a, b, k, stride_b, count);
    case NPY_CDOUBLE:
        return lb_trsm_batch_cf64(LB_ROW_MAJOR, LB_LEFT, uplo, trans, diag, n, k, (lb_cf64){1, 0},
                                  a, n, stride_a, b, k, stride_b, count);
    default:
        return LB_BAD_A;
    }
}

lb_status solve_stacks(PyArrayObject *a, PyArrayObject *b, struct solve_options options)
{
    int uplo = options.lower ? LB_LOWER : LB_UPPER;
    int diag = options.unit_diagonal ? LB_UNIT : LB_NON_UNIT;
    int trans = options.transposed ? LB_TRANS : LB_NO_TRANS;
    if (options.conjugated)
        trans = options.transposed ? LB_CONJ_TRANS : LB_CONJ_NO_TRANS;

    npy_intp batches = PyArray_MultiplyList(PyArray_DIMS(b), PyArray_NDIM(b) - 3);
    lb_status status = LB_SUCCESS;
    for (npy_intp place = 0; place < batches && status == LB_SUCCESS; place++)
        status = solve_batch(a, b, place, uplo, trans, diag);
    return status;
}
