/* A Cholesky factorisation's arguments, and its steps. The CPU, OpenCL and CUDA share this.

   An upper triangle is the lower one of the transposed storage, so there is only A = L L^H. It is
   taken a panel of columns at a time. The panel's diagonal block is factored, the rows below are
   solved against it, and their products are subtracted from the rest of the triangle. */
#pragma once

#include "product/arguments.h"
#include "solve/arguments.h"

/* Returns the first fault among LAPACKE's arguments. */
INLINE lb_status potrf_from_blas(const struct blas *r, struct potrf *f)
{
    f->count = r->count;
    f->n = r->n;
    f->upper = r->uplo == LB_UPPER;
    f->a = matrix_of("a", r->type, r->a, r->layout == LB_ROW_MAJOR);
    f->minor =
        (struct strided){"minor", r->c.data, r->c.data ? LB_TYPE_I64 : 0, r->c.offset, {0}, 1};
    const bool missing = r->n > 0 && r->count > 0 && !r->a.data;
    lb_status status = !is_layout(r->layout) ? LB_BAD_LAYOUT
                       : !is_uplo(r->uplo)   ? LB_BAD_UPLO
                       : r->n < 0            ? LB_BAD_N
                                             : check_full_matrix(r->n, missing, r->a.ld);
    return status                                     ? status
           : r->n > 0 && r->count > 1 && !r->a.stride ? LB_BAD_STRIDE_A
           : r->count < 0                             ? LB_BAD_COUNT
                                                      : LB_SUCCESS;
}

INLINE struct strided transposed(struct strided x)
{
    return (struct strided){x.name, x.data, x.type, x.first, {x.step[1], x.step[0]}, x.stride};
}

/* L, from entry (i, j) on. */
INLINE struct strided factor_from(const struct potrf *f, int64_t i, int64_t j)
{
    struct strided l = f->upper ? transposed(f->a) : f->a;
    l.first += i * l.step[0] + j * l.step[1];
    return l;
}

/* The solve for the rows from `first` up to `end`, which lie below the whole panel at column j. */
INLINE struct trsm solve_below(const struct potrf *f, int64_t j, int64_t first, int64_t end)
{
    return (struct trsm){.count = f->count,
                         .n = PANEL,
                         .k = end - first,
                         .a = factor_from(f, j, j),
                         .b = transposed(factor_from(f, first, j)),
                         .conjugate = true};
}

/* What the panel at column j subtracts from the rest. As in the solve, the first factor of entry
   (i, j) is the conjugate of row j. */
INLINE struct product update_after(const struct potrf *f, int64_t j)
{
    const int64_t next = j + PANEL, rest = f->n - next;
    const struct strided panel = factor_from(f, next, j), c = factor_from(f, next, next);
    const lb_product s = {.m = rest,
                          .n = rest,
                          .k = PANEL,
                          .count = f->count,
                          .a = view_of(&panel, false),
                          .b = transposed_view(view_of(&panel, true)),
                          .c = view_of(&c, false),
                          .lowest = -rest,
                          .type = c.type,
                          .subtracts = true,
                          .swapped = true};
    return (struct product){s, c.data, c.data, .c = c.data};
}

/* The host's typed calls. */
lb_status lb_blas_potrf(const struct blas *r);
