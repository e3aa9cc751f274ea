/* Checks a product's CBLAS arguments, and turns them into the shape that the kernels take. The CPU,
   OpenCL and CUDA share this. It only compares the arrays with null, so they may be on a device. */
#pragma once

#include "matrix/scaling.h"
#include "product/product.h"

#include "matrix/options.h"

/* The arguments of gemm. Those of gemv take their places: x and y are b and c, and the increments
   are the leading dimensions. */
struct product_request {
    bool is_vector;
    int type, layout, transa, transb;
    int64_t m, n, k, count;
    const void *alpha, *beta, *a, *b;
    void *c;
    int64_t lda, ldb, ldc, stride_a, stride_b, stride_c;
    int64_t a_offset, b_offset, c_offset;
};

/* The size of an entry of C, and of one of its parts. */
INLINE size_t result_size(int type)
{
    return type == LB_TYPE_CF64 ? 16 : type >= LB_TYPE_F64 ? 8 : 4;
}
INLINE size_t result_part(int type) { return result_size(type) >> (type >= LB_TYPE_CF32); }

INLINE lb_view matrix_view(int layout, int trans, int64_t offset, int64_t ld, int64_t stride)
{
    lb_view by_rows = {offset, ld, 1, stride, is_conjugating(trans)};
    return (layout == LB_ROW_MAJOR) != is_transposing(trans) ? by_rows : transposed_view(by_rows);
}

/* With a negative increment, BLAS passes the lowest address, which is the last entry's. */
INLINE lb_view vector_view(int64_t length, int64_t offset, int64_t inc, int64_t stride)
{
    return (lb_view){inc < 0 && length > 0 ? offset - (length - 1) * inc : offset, inc, 0, stride,
                     0};
}

/* Whether a leading dimension suits a matrix that has so many rows and columns after `trans`. */
INLINE bool holds(int64_t ld, int layout, int trans, int64_t rows, int64_t columns)
{
    return ld > 0 && ld >= ((layout == LB_ROW_MAJOR) != is_transposing(trans) ? columns : rows);
}

INLINE lb_status check_sizes(const struct product_request *r)
{
    return !is_layout(r->layout)                   ? LB_BAD_LAYOUT
           : !is_trans(r->transa)                  ? LB_BAD_TRANS
           : !r->is_vector && !is_trans(r->transb) ? LB_BAD_TRANSB
           : r->m < 0                              ? LB_BAD_M
           : r->n < 0                              ? LB_BAD_N
           : r->k < 0                              ? LB_BAD_K
                                                   : LB_SUCCESS;
}

/* An array may be null if it is never touched. */
INLINE lb_status check_arrays(const struct product_request *r, const lb_product *s, bool reads)
{
    bool vector = r->is_vector, writes = has_entries(s);
    if (reads && !r->a)
        return LB_BAD_A;
    if (!holds(r->lda, r->layout, r->transa, s->m, s->k))
        return LB_BAD_LDA;
    if (reads && !r->b)
        return vector ? LB_BAD_X : LB_BAD_B;
    if (vector ? !r->ldb : !holds(r->ldb, r->layout, r->transb, s->k, s->n))
        return vector ? LB_BAD_INCX : LB_BAD_LDB;
    if (writes && !r->c)
        return vector ? LB_BAD_Y : LB_BAD_C;
    if (vector ? !r->ldc : !holds(r->ldc, r->layout, LB_NO_TRANS, s->m, s->n))
        return vector ? LB_BAD_INCY : LB_BAD_LDC;
    if (writes && s->count > 1 && !r->stride_c)
        return vector ? LB_BAD_STRIDE_Y : LB_BAD_STRIDE_C;
    return s->count < 0 ? LB_BAD_COUNT : LB_SUCCESS;
}

/* Returns the first fault among the arguments. If there is none, *p is the product. */
INLINE lb_status product_of(const struct product_request *r, struct product *p)
{
    lb_status status = check_sizes(r);
    if (status)
        return status;
    size_t size = result_size(r->type), part = result_part(r->type);
    enum scaling alpha = scaling_by(r->alpha, size, part), beta = scaling_by(r->beta, size, part);
    bool turned = r->is_vector && is_transposing(r->transa);
    int64_t m = turned ? r->n : r->m, n = r->is_vector ? 1 : r->n;
    int64_t k = !r->is_vector ? r->k : turned ? r->m : r->n;
    lb_product *s = &p->shape;
    *s = (lb_product){
        .m = m,
        .n = n,
        .k = k,
        .count = r->count,
        .a = matrix_view(r->layout, r->transa, r->a_offset, r->lda, r->stride_a),
        .b = r->is_vector ? vector_view(k, r->b_offset, r->ldb, r->stride_b)
                          : matrix_view(r->layout, r->transb, r->b_offset, r->ldb, r->stride_b),
        .c = r->is_vector ? vector_view(m, r->c_offset, r->ldc, r->stride_c)
                          : matrix_view(r->layout, LB_NO_TRANS, r->c_offset, r->ldc, r->stride_c),
        .lowest = -m,
        .highest = n,
        .type = r->type,
        .scales = beta == BY_FACTOR,
        .clears = beta == BY_ZERO};
    status = check_arrays(r, s, has_entries(s) && k > 0 && alpha != BY_ZERO);
    s->k = alpha == BY_ZERO ? 0 : k;
    *p = (struct product){*s, r->a, r->b, r->c, r->alpha, r->beta};
    return status;
}
