/* A solve's arguments as one value, for tests that go through every routine, type and option. */
#pragma once

#include <lastbit/lastbit.h>

#include "numbers/complex_number.h"
#include "numbers/types.h"

typedef double complex number; /* holds a value of any of the four types */

static const struct type *const solve_types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};

static inline void put_number(const struct type *t, char *array, int64_t i, number z)
{
    for (int k = 0; k < t->parts; k++)
        set_part(t, array, (size_t)(i * t->parts + k), nearest(t, k ? cimag(z) : creal(z)));
}

enum routine { TRSV, TPSV, TBSV, TRSM, TRSV_BATCH, TRSM_BATCH };

struct call {
    enum routine routine;
    int layout, side, uplo, trans, diag;
    int64_t m, n, k; /* a vector call has no m */
    number alpha;
    void *a, *b;
    int64_t lda, ldb; /* for a vector call, ldb is incx */
    int64_t stride_a, stride_b, count;
};

#define SOLVE_AS(T, c)                                                                         \
    do {                                                                                       \
        const T *a = (c).a;                                                                    \
        T *b = (c).b; /* NOLINT(bugprone-macro-parentheses) */                                 \
        int y = (c).layout, s = (c).side, u = (c).uplo, r = (c).trans, d = (c).diag;           \
        switch ((c).routine) {                                                                 \
        case TRSV:                                                                             \
            return lb_trsv(y, u, r, d, (c).n, a, (c).lda, b, (c).ldb);                         \
        case TPSV:                                                                             \
            return lb_tpsv(y, u, r, d, (c).n, a, b, (c).ldb);                                  \
        case TBSV:                                                                             \
            return lb_tbsv(y, u, r, d, (c).n, (c).k, a, (c).lda, b, (c).ldb);                  \
        case TRSM:                                                                             \
            return lb_trsm(y, s, u, r, d, (c).m, (c).n, (T)(c).alpha, a, (c).lda, b, (c).ldb); \
        case TRSV_BATCH:                                                                       \
            return lb_trsv_batch(y, u, r, d, (c).n, a, (c).lda, (c).stride_a, b, (c).ldb,      \
                                 (c).stride_b, (c).count);                                     \
        default:                                                                               \
            return lb_trsm_batch(y, s, u, r, d, (c).m, (c).n, (T)(c).alpha, a, (c).lda,        \
                                 (c).stride_a, b, (c).ldb, (c).stride_b, (c).count);           \
        }                                                                                      \
    } while (0)

static inline lb_status make_call(const struct type *t, struct call c)
{
    if (t == &type_f32)
        SOLVE_AS(float, c);
    if (t == &type_f64)
        SOLVE_AS(double, c);
    if (t == &type_cf32)
        SOLVE_AS(float complex, c);
    SOLVE_AS(double complex, c);
}

static inline bool takes_matrix(const struct call *c)
{
    return c->routine == TRSM || c->routine == TRSM_BATCH;
}

enum { VARIANTS = 32 };

/* The low bits of `variant` choose the options, and the rest the padding and the increment. */
static inline struct call variant_call(enum routine routine, int64_t n, int64_t band, int64_t sides,
                                       bool unit, int variant)
{
    static const int64_t increments[] = {1, 1, -1, 2, 1, -3};
    struct call c = {.routine = routine,
                     .layout = LB_ROW_MAJOR + variant % 2,
                     .side = LB_LEFT,
                     .uplo = LB_UPPER + variant / 2 % 2,
                     .trans = LB_NO_TRANS + variant / 4 % 4,
                     .diag = unit ? LB_UNIT : LB_NON_UNIT,
                     .n = n,
                     .k = band,
                     .alpha = 1,
                     .lda = (routine == TBSV ? band + 1 : n) + variant % 3,
                     .ldb = increments[(variant / 16 + variant % 5) % 6]};
    if (takes_matrix(&c)) {
        c.side = LB_LEFT + variant / 16 % 2;
        c.m = c.side == LB_LEFT ? n : sides;
        c.n = c.side == LB_LEFT ? sides : n;
        c.ldb = (c.layout == LB_COL_MAJOR ? c.m : c.n) + variant % 5 / 2;
    }
    return c;
}
