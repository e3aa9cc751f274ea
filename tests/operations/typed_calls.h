/* A problem as a typed call, in any place. The file that includes this defines CALL(name, ...),
   which adds that library's prefix and its own arguments, and AT(T, x), which stands for the
   operand x as an array of T. */
#pragma once

#include "sums/problem.h"

#include "helpers/product_cases.h"
#include "operations/trials.h"

static bool lies_by_rows(const struct strided *x, lb_i64 columns)
{
    return x->step[1] == 1 && x->step[0] >= columns;
}

static int layout_for(bool by_rows) { return by_rows ? LB_ROW_MAJOR : LB_COL_MAJOR; }

static int trans_for(int layout, bool by_rows, bool is_conjugated)
{
    if (layout == layout_for(by_rows))
        return is_conjugated ? LB_CONJ_NO_TRANS : LB_NO_TRANS;
    return is_conjugated ? LB_CONJ_TRANS : LB_TRANS;
}

static number factor_or(number absent, const void *factor, int type)
{
    return factor ? get_number(type_of_code(type), factor, 0) : absent;
}

/* BLAS passes a vector's lowest address. */
static struct strided from_lowest(struct strided x, lb_i64 length)
{
    x.first += x.step[0] < 0 && length ? (length - 1) * x.step[0] : 0;
    return x;
}

static lb_status multiply_or_factor(const struct product_case *p, struct strided a,
                                    struct strided b, struct strided c)
{
    lb_status status = LB_BAD_TYPE;
    RUN_CASE(CALL, AT)
    return status;
}

static lb_status typed_gemm(const struct gemm *g, bool otherwise)
{
    const bool is_vector = g->n == 1 && !g->conjugate_b;
    const bool rows[] = {lies_by_rows(&g->a, g->k), lies_by_rows(&g->b, g->n),
                         is_vector ? otherwise : lies_by_rows(&g->c, g->n)};
    const int layout = layout_for(rows[2]);
    const struct product_case p = {is_vector ? GEMV : GEMM,
                                   type_of_code(g->a.type),
                                   layout,
                                   trans_for(layout, rows[0], g->conjugate_a),
                                   trans_for(layout, rows[1], g->conjugate_b),
                                   .m = g->m,
                                   .n = g->n,
                                   .k = g->k,
                                   .count = g->count,
                                   .alpha = factor_or(1, g->alpha, g->c.type),
                                   .beta = factor_or(0, g->beta, g->c.type),
                                   .lda = g->a.step[!rows[0]],
                                   .ldb = g->b.step[!is_vector && !rows[1]],
                                   .ldc = g->c.step[!is_vector && !rows[2]],
                                   .stride_a = g->a.stride,
                                   .stride_b = g->b.stride,
                                   .stride_c = g->c.stride};
    return multiply_or_factor(&p, g->a, from_lowest(g->b, g->k), from_lowest(g->c, g->m));
}

static lb_status typed_potrf(const struct potrf *f)
{
    const bool by_rows = lies_by_rows(&f->a, f->n);
    const struct product_case p = {POTRF,
                                   type_of_code(f->a.type),
                                   layout_for(by_rows),
                                   .uplo = f->upper ? LB_UPPER : LB_LOWER,
                                   .n = f->n,
                                   .count = f->count,
                                   .ldc = f->a.step[!by_rows],
                                   .stride_c = f->a.stride};
    return multiply_or_factor(&p, f->a, f->minor.type ? f->minor : (struct strided){0}, f->a);
}

/* On the right, both matrices are the transposes of the problem's. */
static lb_status typed_trsm(const struct trsm *t, bool otherwise)
{
    const bool is_vector = t->k == 1 && !t->alpha, right = otherwise && !is_vector;
    const bool a_rows = lies_by_rows(&t->a, t->n), b_rows = lies_by_rows(&t->b, t->k);
    const int layout = layout_for(is_vector ? otherwise : b_rows != right);
    const int trans = trans_for(layout, a_rows != right, t->conjugate);
    const int uplo = (t->upper != right) != turns(trans) ? LB_UPPER : LB_LOWER;
    const int diag = t->unit ? LB_UNIT : LB_NON_UNIT, side = right ? LB_RIGHT : LB_LEFT;
    const int64_t m = right ? t->k : t->n, n = right ? t->n : t->k;
    const int64_t lda = t->a.step[!a_rows], ldb = t->b.step[!is_vector && !b_rows];
    const struct strided a = t->a, b = from_lowest(t->b, t->n);
    lb_status status = LB_BAD_TYPE;
#define SOLVE_IN(unused, name, T)                                                              \
    if (type_of_code(b.type) == &type_##name) {                                                \
        T alpha;                                                                               \
        put_factor(&type_##name, &alpha, factor_or(1, t->alpha, b.type));                      \
        if (is_vector && t->count == 1)                                                        \
            status =                                                                           \
                CALL(trsv_##name, layout, uplo, trans, diag, m, AT(T, a), lda, AT(T, b), ldb); \
        else if (is_vector)                                                                    \
            status = CALL(trsv_batch_##name, layout, uplo, trans, diag, m, AT(T, a), lda,      \
                          a.stride, AT(T, b), ldb, b.stride, t->count);                        \
        else if (t->count == 1)                                                                \
            status = CALL(trsm_##name, layout, side, uplo, trans, diag, m, n, alpha, AT(T, a), \
                          lda, AT(T, b), ldb);                                                 \
        else                                                                                   \
            status = CALL(trsm_batch_##name, layout, side, uplo, trans, diag, m, n, alpha,     \
                          AT(T, a), lda, a.stride, AT(T, b), ldb, b.stride, t->count);         \
    }
    LB_SOLVE_TYPES_(SOLVE_IN, )
    return status;
}

/* One named call stands for them all, since they are generated alike. */
static lb_status typed_sum(const struct problem *p, bool otherwise)
{
    const lb_reduction r = reduction_of(p);
    const struct strided x = p->operand[0], out = *out_of(p);
    const struct strided y = reads_y(p->operation) ? *y_of(p) : (struct strided){0};
    if (otherwise && p->operation == LB_DOT && x.type == LB_TYPE_F32)
        return CALL(dot_f32_columns, (size_t)r.n, (size_t)r.lines, AT(float, x),
                    (size_t)r.x.element, AT(float, y), (size_t)r.y.element, AT(float, out));
    return CALL(reduce, &r, AT(void, x), AT(void, y), AT(void, out));
}

static lb_status typed_call(const struct problem *p, enum route route)
{
    const bool otherwise = route == OTHERWISE_TYPED;
    return p->operation == LB_GEMM    ? typed_gemm(&p->gemm, otherwise)
           : p->operation == LB_TRSM  ? typed_trsm(&p->trsm, otherwise)
           : p->operation == LB_POTRF ? typed_potrf(&p->potrf)
                                      : typed_sum(p, otherwise);
}
