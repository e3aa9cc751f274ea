/* From a product's CBLAS arguments to its problem, and from that to the shape that the kernels
   take. The CPU, OpenCL and CUDA share this. It only compares the arrays with null, so they may be
   on a device. */
#pragma once

#include "matrix/blas.h"
#include "product/product.h"

/* The type of C, and of the kernels that serve a type of input. */
INLINE int product_type(int type) { return type < LB_TYPE_F32 ? LB_TYPE_F32 : type; }

INLINE bool lies_by_rows(int layout, int trans)
{
    return (layout == LB_ROW_MAJOR) != is_transposing(trans);
}

/* Whether a leading dimension suits a matrix that has so many rows and columns after `trans`. */
INLINE bool holds(int64_t ld, int layout, int trans, int64_t rows, int64_t columns)
{
    return ld > 0 && ld >= (lies_by_rows(layout, trans) ? columns : rows);
}

INLINE lb_status check_sizes(const struct blas *r)
{
    return !is_layout(r->layout)                   ? LB_BAD_LAYOUT
           : !is_trans(r->trans)                   ? LB_BAD_TRANS
           : !r->is_vector && !is_trans(r->transb) ? LB_BAD_TRANSB
           : r->m < 0                              ? LB_BAD_M
           : r->n < 0                              ? LB_BAD_N
           : r->k < 0                              ? LB_BAD_K
                                                   : LB_SUCCESS;
}

/* An array may be null if it is never touched. */
INLINE lb_status check_arrays(const struct blas *r, const struct gemm *g, bool has_terms)
{
    const bool vector = r->is_vector, writes = g->m > 0 && g->n > 0 && g->count > 0;
    if (writes && has_terms && !r->a.data)
        return LB_BAD_A;
    if (!holds(r->a.ld, r->layout, r->trans, g->m, g->k))
        return LB_BAD_LDA;
    if (writes && has_terms && !r->b.data)
        return vector ? LB_BAD_X : LB_BAD_B;
    if (vector ? !r->b.ld : !holds(r->b.ld, r->layout, r->transb, g->k, g->n))
        return vector ? LB_BAD_INCX : LB_BAD_LDB;
    if (writes && !r->c.data)
        return vector ? LB_BAD_Y : LB_BAD_C;
    if (vector ? !r->c.ld : !holds(r->c.ld, r->layout, LB_NO_TRANS, g->m, g->n))
        return vector ? LB_BAD_INCY : LB_BAD_LDC;
    if (writes && g->count > 1 && !r->c.stride)
        return vector ? LB_BAD_STRIDE_Y : LB_BAD_STRIDE_C;
    return g->count < 0 ? LB_BAD_COUNT : LB_SUCCESS;
}

/* Returns the first fault among the arguments of gemm or gemv. */
INLINE lb_status gemm_from_blas(const struct blas *r, struct gemm *g)
{
    lb_status status = check_sizes(r);
    if (status)
        return status;
    const int type = product_type(r->type);
    const bool turned = r->is_vector && is_transposing(r->trans);
    g->count = r->count;
    g->m = turned ? r->n : r->m;
    g->n = r->is_vector ? 1 : r->n;
    g->k = !r->is_vector ? r->k : turned ? r->m : r->n;
    g->a = matrix_of("a", r->type, r->a, lies_by_rows(r->layout, r->trans));
    g->b = r->is_vector ? vector_of("x", r->type, r->b, g->k)
                        : matrix_of("b", r->type, r->b, lies_by_rows(r->layout, r->transb));
    g->c = r->is_vector ? vector_of("y", type, r->c, g->m)
                        : matrix_of("c", type, r->c, r->layout == LB_ROW_MAJOR);
    g->alpha = r->alpha;
    g->beta = r->beta;
    g->conjugate_a = is_conjugating(r->trans);
    g->conjugate_b = is_conjugating(r->transb);
    const bool has_terms = g->k > 0 && scaling_by(r->alpha, type) != BY_ZERO;
    status = check_arrays(r, g, has_terms);
    g->k = has_terms ? g->k : 0;
    return status;
}

INLINE lb_view view_of(const struct strided *x, bool conjugated)
{
    return (lb_view){x->first, x->step[0], x->step[1], x->stride, conjugated};
}

INLINE struct product product_of(const struct gemm *g)
{
    const void *alpha = or_one(g->alpha, g->c.type);
    const enum scaling beta = g->beta ? scaling_by(g->beta, g->c.type) : BY_ZERO;
    const lb_product s = {.m = g->m,
                          .n = g->n,
                          .k = scaling_by(alpha, g->c.type) == BY_ZERO ? 0 : g->k,
                          .count = g->count,
                          .a = view_of(&g->a, g->conjugate_a),
                          .b = view_of(&g->b, g->conjugate_b),
                          .c = view_of(&g->c, false),
                          .lowest = -g->m,
                          .highest = g->n,
                          .type = g->a.type,
                          .scales = beta == BY_FACTOR,
                          .clears = beta == BY_ZERO,
                          .subtracts = false,
                          .swapped = false};
    return (struct product){
        s, g->a.data, g->b.data, g->c.data, alpha, or_one(g->beta, g->c.type), GENERAL, GENERAL};
}

/* The host's typed calls. */
lb_status lb_blas_gemm(const struct blas *r);
