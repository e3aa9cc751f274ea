/* Triangular systems for the tests: their solutions, and every way of passing one. */
#pragma once

#include <sys/mman.h>

#include "helpers/orders.h"
#include "helpers/support.h"

/* L X = B with the unknowns in solving order. L is by rows, and B and X are by right-hand sides. */
struct system {
    const struct type *t;
    int64_t n, band, count;
    bool unit;
    number *l, *b, *x;
};

static inline void specify(struct system *s)
{
    memcpy(s->x, s->b, (size_t)(s->count * s->n) * sizeof *s->x);
    for (int64_t r = 0; r < s->count; r++)
        substitute(s->t, s->l, s->n, s->band, s->unit, s->x + r * s->n);
}

static inline number random_number(const struct type *t, double size, struct random *r)
{
    double re = draw_real(r, -size, size);
    return rounded_to(t, complex_of(re, draw_real(r, -size, size)));
}

/* Well conditioned, with products large enough for their order to show. */
static inline struct system new_system(const struct type *t, int64_t n, int64_t band, int64_t count,
                                       bool unit, struct random *r)
{
    struct system s = {t,
                       n,
                       band,
                       count,
                       unit,
                       allocate((size_t)(n * n), sizeof(number)),
                       allocate((size_t)(n * count), sizeof(number)),
                       allocate((size_t)(n * count), sizeof(number))};
    double size = 1 / sqrt((double)(band < n ? band : n) + 1);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i > band ? i - band : 0; j <= i; j++)
            s.l[i * n + j] =
                rounded_to(t, random_number(t, i == j ? 0.5 : size, r) + (i == j ? 1.5 : 0));
    for (int64_t i = 0; i < n * count; i++)
        s.b[i] = random_number(t, 1, r);
    specify(&s);
    return s;
}

static inline void free_system(struct system *s)
{
    free(s->l);
    free(s->b);
    free(s->x);
}

/* Arrays of a type, of exactly their size, and full of NaNs with payloads where nothing is put. */

static inline char *new_array(const struct type *t, int64_t count)
{
    size_t size = (size_t)count * bytes_in(t);
    return memset(malloc(size), 0xff, size);
}

/* Only the pages that a test touches are ever given memory. It is skipped if there are no
 * addresses. */
static inline float *vast_array(size_t size)
{
    float *a = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                    -1, 0);
    if (a == MAP_FAILED) {
        print_message("this system does not lend %zu GiB of addresses\n", size >> 30);
        skip();
    }
    return a;
}

static inline bool transposes(const struct call *c)
{
    return c->trans == LB_TRANS || c->trans == LB_CONJ_TRANS;
}

/* The caller's number for the i-th unknown to be solved. */
static inline int64_t unknown_number(const struct call *c, int64_t n, int64_t i)
{
    bool op_is_lower = (c->uplo == LB_LOWER) != transposes(c);
    return op_is_lower == (c->side == LB_LEFT) ? i : n - 1 - i;
}

/* Where BLAS keeps A(row, column). */
static inline int64_t index_in_a(const struct call *c, int64_t n, int64_t row, int64_t column)
{
    bool by_rows = c->layout == LB_ROW_MAJOR, ends_at_diagonal = (c->uplo == LB_LOWER) == by_rows;
    int64_t line = by_rows ? row : column, entry = by_rows ? column : row;
    if (c->routine == TPSV)
        return ends_at_diagonal ? line * (line + 1) / 2 + entry
                                : line * (2 * n - line + 1) / 2 + entry - line;
    return line * c->lda +
           (c->routine == TBSV ? entry - line + (ends_at_diagonal ? c->k : 0) : entry);
}

/* Where BLAS keeps the i-th unknown to be solved of right-hand side r. */
static inline int64_t index_in_b(const struct call *c, int64_t n, int64_t i, int64_t r)
{
    i = unknown_number(c, n, i);
    if (!takes_matrix(c))
        return c->ldb > 0 ? i * c->ldb : (i - (n - 1)) * c->ldb;
    return (c->side == LB_LEFT) == (c->layout == LB_COL_MAJOR) ? i + r * c->ldb : i * c->ldb + r;
}

static inline void put_triangle(const struct system *s, const struct call *c, char *a)
{
    for (int64_t i = 0; i < s->n; i++) {
        for (int64_t j = i > s->band ? i - s->band : 0; j < i + !s->unit; j++) {
            int64_t p = unknown_number(c, s->n, i), q = unknown_number(c, s->n, j);
            bool crossed = transposes(c) != (c->side == LB_RIGHT);
            number entry = s->l[i * s->n + j];
            put_number(s->t, a, index_in_a(c, s->n, crossed ? q : p, crossed ? p : q),
                       c->trans >= LB_CONJ_TRANS ? conj(entry) : entry);
        }
    }
}

static inline void put_sides(const struct system *s, const struct call *c, const number *values,
                             char *b)
{
    for (int64_t r = 0; r < s->count; r++)
        for (int64_t i = 0; i < s->n; i++)
            put_number(s->t, b, index_in_b(c, s->n, i, r), values[r * s->n + i]);
}
