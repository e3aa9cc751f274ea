/* A call of level 3 as one value, for tests that go through every routine, type and option. */
#pragma once

#include "helpers/systems.h"

#include "helpers/product_cases.h"

enum level3 { SYMM, SYRK, SYR2K, TRMM, GEMMT, GEMMTR, HEMM, HERK, HER2K, LEVEL3_ROUTINES };

struct matrix {
    struct array array;
    int ld;
};

/* C is m by n. trmm changes C in place, and has no B. */
struct level3_call {
    enum level3 routine;
    const struct type *t;
    int layout, side, uplo, transa, transb, diag, m, n, k;
    number alpha, beta;
    struct matrix a, b, c;
};

/* CBLAS passes a real factor by value, and a complex one by address. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ARRAY void *, int
#define DECLARE_LEVEL3(x, F)                                                        \
    void cblas_##x##symm(int, int, int, int, int, F, ARRAY, ARRAY, F, ARRAY);       \
    void cblas_##x##syrk(int, int, int, int, int, F, ARRAY, F, ARRAY);              \
    void cblas_##x##syr2k(int, int, int, int, int, F, ARRAY, ARRAY, F, ARRAY);      \
    void cblas_##x##trmm(int, int, int, int, int, int, int, F, ARRAY, ARRAY);       \
    void cblas_##x##gemmt(int, int, int, int, int, int, F, ARRAY, ARRAY, F, ARRAY); \
    void cblas_##x##gemmtr(int, int, int, int, int, int, F, ARRAY, ARRAY, F, ARRAY);
#define DECLARE_HERMITIAN(x, R)                                                         \
    void cblas_##x##hemm(int, int, int, int, int, void *, ARRAY, ARRAY, void *, ARRAY); \
    void cblas_##x##herk(int, int, int, int, int, R, ARRAY, R, ARRAY);                  \
    void cblas_##x##her2k(int, int, int, int, int, void *, ARRAY, ARRAY, R, ARRAY);

DECLARE_LEVEL3(s, float)
DECLARE_LEVEL3(d, double)
DECLARE_LEVEL3(c, void *)
DECLARE_LEVEL3(z, void *)
DECLARE_HERMITIAN(c, float)
DECLARE_HERMITIAN(z, double)

#define GIVEN(x) p->x.array.start, p->x.ld
#define CALL_LEVEL3(x, alpha, beta)                                                               \
    if (p->routine == SYMM)                                                                       \
        cblas_##x##symm(p->layout, p->side, p->uplo, p->m, p->n, alpha, GIVEN(a), GIVEN(b), beta, \
                        GIVEN(c));                                                                \
    if (p->routine == SYRK)                                                                       \
        cblas_##x##syrk(p->layout, p->uplo, p->transa, p->n, p->k, alpha, GIVEN(a), beta,         \
                        GIVEN(c));                                                                \
    if (p->routine == SYR2K)                                                                      \
        cblas_##x##syr2k(p->layout, p->uplo, p->transa, p->n, p->k, alpha, GIVEN(a), GIVEN(b),    \
                         beta, GIVEN(c));                                                         \
    if (p->routine == TRMM)                                                                       \
        cblas_##x##trmm(p->layout, p->side, p->uplo, p->transa, p->diag, p->m, p->n, alpha,       \
                        GIVEN(a), GIVEN(c));                                                      \
    if (p->routine == GEMMT || p->routine == GEMMTR)                                              \
    (p->routine == GEMMT ? cblas_##x##gemmt                                                       \
                         : cblas_##x##gemmtr)(p->layout, p->uplo, p->transa, p->transb, p->n,     \
                                              p->k, alpha, GIVEN(a), GIVEN(b), beta, GIVEN(c))
#define CALL_HERMITIAN(x, alpha, beta)                                                            \
    if (p->routine == HEMM)                                                                       \
        cblas_##x##hemm(p->layout, p->side, p->uplo, p->m, p->n, alpha, GIVEN(a), GIVEN(b), beta, \
                        GIVEN(c));                                                                \
    if (p->routine == HERK)                                                                       \
        cblas_##x##herk(p->layout, p->uplo, p->transa, p->n, p->k, *alpha, GIVEN(a), *beta,       \
                        GIVEN(c));                                                                \
    if (p->routine == HER2K)                                                                      \
    cblas_##x##her2k(p->layout, p->uplo, p->transa, p->n, p->k, alpha, GIVEN(a), GIVEN(b), *beta, \
                     GIVEN(c))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void *call_level3(void *call)
{
    const struct level3_call *p = call;
    double wide[] = {creal(p->alpha), cimag(p->alpha), creal(p->beta), cimag(p->beta)};
    float narrow[] = {(float)wide[0], (float)wide[1], (float)wide[2], (float)wide[3]};
    if (p->t == &type_f32) {
        CALL_LEVEL3(s, narrow[0], narrow[2]);
    } else if (p->t == &type_f64) {
        CALL_LEVEL3(d, wide[0], wide[2]);
    } else if (p->t == &type_cf32) {
        CALL_LEVEL3(c, narrow, &narrow[2]);
        CALL_HERMITIAN(c, narrow, &narrow[2]);
    } else {
        CALL_LEVEL3(z, wide, &wide[2]);
        CALL_HERMITIAN(z, wide, &wide[2]);
    }
    return call;
}
