/* The host's typed solves. One right-hand side goes straight to its kernel. */
#pragma once

#include "runtime/fp_mode.h"
#include "solve/arguments.h"
#include "solve/kernels.h"

/* A packed or banded triangle, which no strides describe. */
INLINE struct triangle compact_triangle(const struct blas *r)
{
    const options o = options_of(r);
    const bool lower = is_stored_lower(o), packed = r->storage == PACKED;
    const int64_t last = r->n - 1;
    struct triangle l = {.n = r->n,
                         .band = packed || r->k > last ? last : r->k,
                         .step = !packed ? r->a.ld - 1
                                 : lower ? last
                                         : 1,
                         .growth = !packed ? 0
                                   : lower ? -1
                                           : 1,
                         .direction = 1,
                         .by_rows = is_by_rows(o),
                         .conjugated = is_conjugated(o),
                         .unit = o.diag == LB_UNIT};
    int64_t first = packed || lower ? 0 : r->k;
    if (is_backwards(o)) {
        first += last * l.step + l.growth * (last * (last - 1) / 2) + last;
        l.step = -(l.step + l.growth * (last - 1));
        l.direction = -1;
    }
    l.a = (const char *)r->a.data + first * size_of(r->type);
    return l;
}

INLINE lb_status lb_blas_trsm(const struct blas *r)
{
    struct trsm t;
    lb_status status = trsm_from_blas(r, &t);
    if (status || !has_unknowns(&t))
        return status;
    if (!r->is_vector || t.count > 1)
        return lb_solve_all(&t);
    t = as_lower(t);
    const struct triangle l = r->storage == FULL ? triangle_of(&t) : compact_triangle(r);
    fp_mode saved = enter_default_mode();
    lb_solvers[r->type].trsv[lb_chosen_build()](&l, start_of(&t.b, 0), t.b.step[0]);
    restore_mode(saved);
    return LB_SUCCESS;
}
