/* A product's or a factorisation's arguments as one value, with random arrays. The released short
   digests depend on every draw made here. */
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "helpers/solve_calls.h"
#include "numbers/random.h"

static const struct type *const product_types[] = {&type_f32,  &type_f64,  &type_cf32,
                                                   &type_cf64, &type_bf16, &type_f16};

struct array {
    char *start;
    size_t size, offset; /* in bytes, and in elements */
};

enum family { GEMM, GEMV, POTRF };
enum { PRODUCT_VARIANTS = 32 };

/* op(A) is m by k, and op(B) is k by n. gemv has x and y in b and c, and its increments in ldb and
   ldc. potrf has its matrix in c, and its minors in b. The batch's call is used unless count is 1.
 */
struct product_case {
    enum family family;
    const struct type *t;
    int layout, transa, transb, uplo;
    int64_t m, n, k, count;
    number alpha, beta;
    int64_t lda, ldb, ldc, stride_a, stride_b, stride_c;
    struct array a, b, c;
};

static inline const struct type *result_of(const struct type *t)
{
    return t->bits == 16 ? &type_f32 : t;
}
static inline bool turns(int trans) { return trans == LB_TRANS || trans == LB_CONJ_TRANS; }

static inline number get_number(const struct type *t, const char *array, int64_t i)
{
    size_t first = (size_t)(i * t->parts);
    return complex_of(value_of(t, get_part(t, array, first)),
                      t->parts == 2 ? value_of(t, get_part(t, array, first + 1)) : 0);
}

/* Where BLAS keeps entry (i, j) of op(X), or entry i of a vector of some length. */
static inline int64_t matrix_index(int layout, int trans, int64_t ld, int64_t i, int64_t j)
{
    return (layout == LB_ROW_MAJOR) != turns(trans) ? i * ld + j : i + j * ld;
}

static inline int64_t vector_index(int64_t length, int64_t inc, int64_t i)
{
    return inc > 0 ? i * inc : (i - (length - 1)) * inc;
}

static inline int64_t a_index(const struct product_case *p, int64_t member, int64_t i, int64_t q)
{
    return (int64_t)p->a.offset + member * p->stride_a +
           matrix_index(p->layout, p->transa, p->lda, i, q);
}

static inline int64_t b_index(const struct product_case *p, int64_t member, int64_t q, int64_t j)
{
    return (int64_t)p->b.offset + member * p->stride_b +
           (p->family == GEMV ? vector_index(p->k, p->ldb, q)
                              : matrix_index(p->layout, p->transb, p->ldb, q, j));
}

static inline int64_t c_index(const struct product_case *p, int64_t member, int64_t i, int64_t j)
{
    return (int64_t)p->c.offset + member * p->stride_c +
           (p->family == GEMV ? vector_index(p->m, p->ldc, i)
                              : matrix_index(p->layout, LB_NO_TRANS, p->ldc, i, j));
}

/* Exactly as long as the call needs, so that a checker sees any stray access, and full of NaNs with
   payloads. */
static inline struct array blank_array(const struct type *t, int64_t extent, int64_t stride,
                                       int64_t count)
{
    size_t others = count ? (size_t)(llabs(stride) * (count - 1)) : 0,
           size = (1 + others + (size_t)extent) * bytes_in(t);
    return (struct array){memset(allocate(size, 1), 0xff, size), size,
                          1 + (stride < 0 ? others : 0)};
}

static inline number some_number(struct random *r)
{
    double re = draw_real(r, -1, 1);
    return complex_of(re, draw_real(r, -1, 1));
}

/* The leading dimension of op(X), with some padding. A negative padding rounds it up to a multiple.
 */
static inline int64_t leading(int layout, int trans, int64_t rows, int64_t columns, int64_t padding)
{
    int64_t length = (layout == LB_ROW_MAJOR) != turns(trans) ? columns : rows;
    length += !length;
    return padding < 0 ? length + (-padding - length % padding) % padding : length + padding;
}

static inline int64_t extent_of(int layout, int trans, int64_t ld, int64_t rows, int64_t columns)
{
    return rows && columns ? 1 + matrix_index(layout, trans, ld, rows - 1, columns - 1) : 0;
}

struct product_shape {
    int64_t m, n, k, count;
    int step;      /* through the variants */
    bool collides; /* the leading dimensions of A and B are multiples of 1024 */
};

/* The variant chooses the options, the padding and the strides, and chance the rest. If beta is 0,
   C stays full of NaNs, and so do A and B if alpha is. */
static inline struct product_case new_product(enum family family, const struct type *t,
                                              struct product_shape s, int variant, struct random *r)
{
    static const double factors[][2] = {{1, 0},   {1, 0}, {-1, 0},   {-0.75, 1.25},
                                        {0.3, 0}, {0, 0}, {-0.0, 0}, {0, 0}};
    static const int64_t increments[] = {1, 1, -1, 2, 1, -3, 1};
    const double *alpha = factors[draw_up_to(r, one_in(r, 4) ? 5 : 4)],
                 *beta = factors[draw_up_to(r, 7)];
    struct product_case p = {family,
                             t,
                             LB_ROW_MAJOR + variant % 2,
                             LB_NO_TRANS + variant / 2 % 4,
                             family == GEMV ? LB_NO_TRANS : LB_NO_TRANS + variant / 8,
                             0,
                             s.m,
                             family == GEMV ? 1 : s.n,
                             s.k,
                             s.count,
                             .alpha = complex_of(alpha[0], t->parts == 2 ? alpha[1] : 0),
                             .beta = complex_of(beta[0], t->parts == 2 ? beta[1] : 0)};
    p.lda = leading(p.layout, p.transa, p.m, p.k, s.collides ? -1024 : variant % 3);
    p.ldb = family == GEMV
                ? increments[variant % 7]
                : leading(p.layout, p.transb, p.k, p.n, s.collides ? -1024 : variant % 5 / 2);
    p.ldc = family == GEMV ? increments[variant / 3 % 7]
                           : leading(p.layout, LB_NO_TRANS, p.m, p.n, variant % 7 / 3);
    int64_t a_extent = extent_of(p.layout, p.transa, p.lda, p.m, p.k);
    int64_t b_extent =
        family == GEMV ? p.k * llabs(p.ldb) : extent_of(p.layout, p.transb, p.ldb, p.k, p.n);
    int64_t c_extent =
        family == GEMV ? p.m * llabs(p.ldc) : extent_of(p.layout, LB_NO_TRANS, p.ldc, p.m, p.n);
    p.stride_a = variant % 7 == 3 ? 0 : variant % 7 == 5 ? -a_extent : a_extent + variant % 2;
    p.stride_b = variant % 5 == 3 ? 0 : variant % 5 == 4 ? -b_extent : b_extent;
    p.stride_c = variant % 7 == 6 ? -c_extent : c_extent + variant % 3;
    p.a = blank_array(t, a_extent, p.stride_a, p.count);
    p.b = blank_array(t, b_extent, p.stride_b, p.count);
    p.c = blank_array(result_of(t), c_extent, p.stride_c, p.count);
    for (int64_t member = 0; member < p.count; member++) {
        for (int64_t e = 0; p.alpha != 0 && e < p.m * p.k; e++)
            put_number(t, p.a.start, a_index(&p, member, e / p.k, e % p.k), some_number(r));
        for (int64_t e = 0; p.alpha != 0 && e < p.k * p.n; e++)
            put_number(t, p.b.start, b_index(&p, member, e / p.n, e % p.n), some_number(r));
        for (int64_t e = 0; p.beta != 0 && e < p.m * p.n; e++)
            put_number(result_of(t), p.c.start, c_index(&p, member, e / p.n, e % p.n),
                       some_number(r));
    }
    return p;
}

/* Zeros of both signs and tiny numbers everywhere, whose products underflow, and a few numbers that
   are not finite or that overflow. */
static inline void make_untidy(const struct type *t, struct array x, struct random *r)
{
    const uint64_t tame[] = {0, 0, 1, UINT64_C(3) << t->digits};
    const uint64_t wild[] = {infinity_bits(t) - 1, infinity_bits(t), infinity_bits(t) + 1};
    size_t parts = x.size * 8 / (size_t)t->bits;
    for (size_t i = 0; i < parts; i++)
        set_part(t, x.start, i,
                 (one_in(r, (int)parts / 2 + 1) ? wild[draw_up_to(r, 2)] : tame[draw_up_to(r, 3)]) |
                     (one_in(r, 2) ? sign_bit(t) : 0));
}

/* Where L(i, j) is. An upper triangle holds the transpose. */
static inline int64_t l_index(const struct product_case *p, int64_t member, int64_t i, int64_t j)
{
    return p->uplo == LB_LOWER ? c_index(p, member, i, j) : c_index(p, member, j, i);
}

/* Matrices that are well conditioned, with NaNs in the other triangle and in the imaginary parts of
   the diagonal. Variants from 4 on spoil one entry of some members. */
static inline struct product_case new_factor(const struct type *t, int64_t n, int64_t count,
                                             int variant, struct random *r)
{
    struct product_case p = {POTRF,
                             t,
                             LB_ROW_MAJOR + variant % 2,
                             .uplo = LB_UPPER + variant / 2 % 2,
                             .m = n,
                             .n = n,
                             .count = count,
                             .ldc = n + !n + variant % 3};
    int64_t extent = extent_of(p.layout, LB_NO_TRANS, p.ldc, n, n);
    p.stride_c = variant % 3 == 1 ? -extent : extent + variant % 2;
    p.a = blank_array(t, 0, 0, 1);
    p.b = blank_array(&type_i64, count, 0, 1);
    p.c = blank_array(t, extent, p.stride_c, count);
    for (int64_t member = 0; member < count; member++) {
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j <= i; j++)
                put_number(t, p.c.start, l_index(&p, member, i, j),
                           i == j         ? complex_of(2 + 2 * sqrt((double)n), (double)NAN)
                           : one_in(r, 9) ? complex_of(-0.0, 0)
                                          : some_number(r));
        if (n && variant >= 4 && member % 3 == 0) {
            int64_t i = (int64_t)draw_up_to(r, (uint64_t)n - 1),
                    j = one_in(r, 2) ? i : (int64_t)draw_up_to(r, (uint64_t)i);
            put_number(t, p.c.start, l_index(&p, member, i, j),
                       one_in(r, 3) ? (double)NAN
                       : i == j     ? 0
                                    : -1e3);
        }
    }
    return p;
}

static inline void free_product(struct product_case *p)
{
    free(p->a.start);
    free(p->b.start);
    free(p->c.start);
}

static inline struct array copy_of_array(struct array x)
{
    x.start = memcpy(allocate(x.size, 1), x.start, x.size);
    return x;
}

static inline void put_factor(const struct type *t, void *to, number z)
{
    const float narrow[] = {(float)creal(z), (float)cimag(z)};
    memcpy(to, t->bits == 64 ? (const void *)&z : narrow, bytes_in(result_of(t)));
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* In a function with a case `p` and a `status`. CALL adds the library's own arguments, and
   AT(T, x) stands for the array x as one of type T. */
#define MULTIPLY_IN(type, Input, T, CALL, AT)                                                    \
    if (p->t == &type_##type && p->family != POTRF) {                                            \
        T f[2];                                                                                  \
        put_factor(p->t, f + 0, p->alpha);                                                       \
        put_factor(p->t, f + 1, p->beta);                                                        \
        int64_t rows = turns(p->transa) ? p->k : p->m, columns = turns(p->transa) ? p->m : p->k; \
        if (p->family == GEMM)                                                                   \
            status =                                                                             \
                p->count == 1                                                                    \
                    ? CALL(gemm_##type, p->layout, p->transa, p->transb, p->m, p->n, p->k, f[0], \
                           AT(Input, a), p->lda, AT(Input, b), p->ldb, f[1], AT(T, c), p->ldc)   \
                    : CALL(gemm_batch_##type, p->layout, p->transa, p->transb, p->m, p->n, p->k, \
                           f[0], AT(Input, a), p->lda, p->stride_a, AT(Input, b), p->ldb,        \
                           p->stride_b, f[1], AT(T, c), p->ldc, p->stride_c, p->count);          \
        else                                                                                     \
            status =                                                                             \
                p->count == 1                                                                    \
                    ? CALL(gemv_##type, p->layout, p->transa, rows, columns, f[0], AT(Input, a), \
                           p->lda, AT(Input, b), p->ldb, f[1], AT(T, c), p->ldc)                 \
                    : CALL(gemv_batch_##type, p->layout, p->transa, rows, columns, f[0],         \
                           AT(Input, a), p->lda, p->stride_a, AT(Input, b), p->ldb, p->stride_b, \
                           f[1], AT(T, c), p->ldc, p->stride_c, p->count);                       \
    }

#define MULTIPLY_OR_FACTOR_IN(type, T, CALL, AT)                                                \
    MULTIPLY_IN(type, T, T, CALL, AT)                                                           \
    if (p->t == &type_##type && p->family == POTRF)                                             \
        status = p->count == 1 ? CALL(potrf_##type, p->layout, p->uplo, p->n, AT(T, c), p->ldc, \
                                      AT(int64_t, b))                                           \
                               : CALL(potrf_batch_##type, p->layout, p->uplo, p->n, AT(T, c),   \
                                      p->ldc, p->stride_c, p->count, AT(int64_t, b));

#define RUN_CASE(CALL, AT)                         \
    MULTIPLY_IN(bf16, lb_bf16, float, CALL, AT)    \
    MULTIPLY_IN(f16, lb_f16, float, CALL, AT)      \
    MULTIPLY_OR_FACTOR_IN(f32, float, CALL, AT)    \
    MULTIPLY_OR_FACTOR_IN(f64, double, CALL, AT)   \
    MULTIPLY_OR_FACTOR_IN(cf32, lb_cf32, CALL, AT) \
    MULTIPLY_OR_FACTOR_IN(cf64, lb_cf64, CALL, AT)

#define ON_HOST(name, ...) lb_##name(__VA_ARGS__)
#define IN_HOST_MEMORY(T, x) (p->x.start ? (T *)p->x.start + p->x.offset : NULL)

/* NOLINTEND(bugprone-macro-parentheses) */

static inline lb_status run_on_host(const struct product_case *p)
{
    lb_status status = LB_BAD_TYPE;
    RUN_CASE(ON_HOST, IN_HOST_MEMORY)
    return status;
}
