/* From a solve's CBLAS arguments to its problem, and from that to the system that system.h
   describes. The CPU, OpenCL and CUDA share this. It only compares the arrays with null, so they
   may be on a device. */
#pragma once

#include "matrix/blas.h"
#include "solve/system.h"

INLINE options options_of(const struct blas *r)
{
    return (options){r->layout, r->is_vector ? LB_LEFT : r->side, r->uplo, r->trans, r->diag};
}

INLINE lb_status check_matrix(const struct blas *r, int64_t n, bool missing)
{
    if (r->storage == FULL)
        return check_full_matrix(n, missing, r->a.ld);
    return r->k < 0                                  ? LB_BAD_K
           : missing                                 ? LB_BAD_A
           : r->storage == BANDED && r->a.ld <= r->k ? LB_BAD_LDA
                                                     : LB_SUCCESS;
}

INLINE bool has_unknowns(const struct trsm *t) { return t->n > 0 && t->k > 0 && t->count > 0; }

/* An array may be null if it is never touched. */
INLINE lb_status check_solve(const struct blas *r, const struct trsm *t)
{
    const bool needed = has_unknowns(t);
    const lb_status matrix = check_matrix(r, t->n, needed && t->a.type && !r->a.data);
    lb_status status = LB_SUCCESS;
    if (r->is_vector) {
        status = check_vector(options_of(r), r->n, matrix, needed && !r->b.data, r->b.ld);
    } else {
        const int64_t length = r->layout == LB_ROW_MAJOR ? r->n : r->m;
        status = check_options(options_of(r));
        status = status ? status : r->m < 0 ? LB_BAD_M : r->n < 0 ? LB_BAD_N : matrix;
        status = status                            ? status
                 : needed && !r->b.data            ? LB_BAD_B
                 : r->b.ld < length || r->b.ld < 1 ? LB_BAD_LDB
                                                   : LB_SUCCESS;
    }
    if (!status && needed && r->count > 1 && r->b.stride == 0)
        return r->is_vector ? LB_BAD_STRIDE_X : LB_BAD_STRIDE_B;
    return status ? status : r->count < 0 ? LB_BAD_COUNT : LB_SUCCESS;
}

/* Returns the first fault among the arguments. If alpha is 0, A is absent. */
INLINE lb_status trsm_from_blas(const struct blas *r, struct trsm *t)
{
    const options o = options_of(r);
    const bool left = o.side == LB_LEFT;
    const bool clears = r->alpha && scaling_by(r->alpha, r->type) == BY_ZERO;
    t->count = r->count;
    t->n = left && !r->is_vector ? r->m : r->n;
    t->k = r->is_vector ? 1 : left ? r->n : r->m;
    t->a = matrix_of("a", clears ? 0 : r->type, r->a, is_by_rows(o));
    t->b = r->is_vector ? vector_of("x", r->type, r->b, t->n)
                        : matrix_of("b", r->type, r->b, left == (o.layout == LB_ROW_MAJOR));
    t->alpha = r->alpha;
    t->upper = is_backwards(o);
    t->unit = o.diag == LB_UNIT;
    t->conjugate = is_conjugated(o);
    return check_solve(r, t);
}

INLINE enum scaling scaling_of(const struct trsm *t)
{
    return t->alpha ? scaling_by(t->alpha, t->b.type) : BY_ONE;
}

/* An upper triangle is a lower one that is read backwards from its last entry. */
INLINE void make_lower(struct trsm *t)
{
    if (!t->upper)
        return;
    t->a.first += (t->n - 1) * (t->a.step[0] + t->a.step[1]);
    t->b.first += (t->n - 1) * t->b.step[0];
    t->a.step[0] = -t->a.step[0];
    t->a.step[1] = -t->a.step[1];
    t->b.step[0] = -t->b.step[0];
    t->upper = false;
}

/* These three take a lower triangle. */

INLINE bool has_dense_rows(const struct trsm *t) { return __builtin_llabs(t->a.step[1]) == 1; }

INLINE struct triangle triangle_of(const struct trsm *t)
{
    const bool by_rows = has_dense_rows(t);
    return (struct triangle){.a = start_of(&t->a, 0),
                             .n = t->n,
                             .band = t->n - 1,
                             .step = by_rows ? t->a.step[0] : t->a.step[1],
                             .direction = (int)(by_rows ? t->a.step[1] : t->a.step[0]),
                             .by_rows = by_rows,
                             .conjugated = t->conjugate,
                             .unit = t->unit};
}

INLINE struct rhs rhs_of(const struct trsm *t)
{
    return (struct rhs){start_of(&t->b, 0), t->b.step[0], t->b.step[1], t->k,
                        scaling_of(t) == BY_FACTOR ? t->alpha : NULL};
}
