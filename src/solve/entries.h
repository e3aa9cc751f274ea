/* From a solve's problem to the CPU's kernels. In a typed call, one right-hand side goes straight
 * to its kernel. */
#pragma once

#include "runtime/fp_mode.h"
#include "solve/arguments.h"
#include "solve/kernels.h"

/* The triangle of a call with one right-hand side. No strides describe a packed or banded one. */
INLINE struct triangle stored_triangle(const struct blas *r)
{
    const options o = options_of(r);
    const bool lower = is_stored_lower(o);
    int64_t first = 0, last = r->n - 1;
    struct triangle l = {.n = r->n,
                         .band = last,
                         .step = r->a.ld,
                         .direction = 1,
                         .by_rows = is_by_rows(o),
                         .conjugated = is_conjugated(o),
                         .unit = o.diag == LB_UNIT};
    if (r->storage == PACKED) {
        l.step = lower ? last : 1;
        l.growth = lower ? -1 : 1;
    } else if (r->storage == BANDED) {
        l.band = least(r->k, last);
        l.step = r->a.ld - 1;
        first = lower ? 0 : r->k;
    }
    if (is_backwards(o)) {
        first += last * l.step + l.growth * (last * (last - 1) / 2) + last;
        l.step = -(l.step + l.growth * (last - 1));
        l.direction = -1;
    }
    l.a = (const char *)r->a.data + first * size_of(r->type);
    return l;
}

INLINE void write_zeros(const struct trsm *t)
{
    const bool by_rows = t->b.step[1] == 1;
    const int64_t size = size_of(t->b.type), ld = by_rows ? t->b.step[0] : t->b.step[1];
    for (int64_t member = 0; member < t->count; member++)
        for (int64_t i = 0; i < (by_rows ? t->n : t->k); i++)
            memset((char *)start_of(&t->b, member) + i * ld * size, 0,
                   (size_t)((by_rows ? t->k : t->n) * size));
}

INLINE lb_status solve_all(struct trsm *t)
{
    if (scaling_of(t) == BY_ZERO) {
        write_zeros(t);
        return LB_SUCCESS;
    }
    make_lower(t);
    const struct rhs b = rhs_of(t);
    const struct members batch = {t->count, t->a.stride, t->b.stride};
    const struct triangle l = triangle_of(t);
    return lb_solve_all(t->b.type, &l, &b, &batch);
}

INLINE lb_status lb_blas_trsm(const struct blas *r)
{
    struct trsm t;
    lb_status status = trsm_from_blas(r, &t);
    if (status || !has_unknowns(&t))
        return status;
    if (!r->is_vector || t.count > 1)
        return solve_all(&t);
    const struct triangle l = stored_triangle(r);
    const int64_t inc = t.upper ? -r->b.ld : r->b.ld;
    char *x = (char *)r->b.data + (inc < 0 ? (1 - t.n) * inc * size_of(r->type) : 0);
    fp_mode saved = enter_default_mode();
    lb_solvers[r->type].trsv[lb_chosen_build()](&l, x, inc);
    restore_mode(saved);
    return LB_SUCCESS;
}
