/* A few rows times a matrix, which is read once, where it lies. This is gemv too. The file is
   compiled once for each type of input (LB_ELEMENT) and build. */
#define LB_SCALAR_LANES
#include LB_LANES

/* The most rows at once. The scalar builds gain little from more than one, which is quicker to
 * compile. */
#ifdef LANES
#define TALLEST 1
#else
#define TALLEST (THIN / LB_PARTS)
#endif

#include "lanes/scalar.h"
#include "product/factor.h"
#include "product/thin_by_columns.h"
#include "product/thin_by_panels.h"
#include "product/thin_by_rows.h"

/* Each way of storing B, each height and each order of factors gets its own copy of the code. */
typedef void variant(const problem *t);

#define VARIANTS(name, height, second)                                                    \
    static void name##_by_rows(const problem *t)                                          \
    {                                                                                     \
        multiply_by_rows((problem){t->s, t->a, t->b, t->c, t->alpha, height, second});    \
    }                                                                                     \
    static void name##_by_columns(const problem *t)                                       \
    {                                                                                     \
        multiply_by_columns((problem){t->s, t->a, t->b, t->c, t->alpha, height, second}); \
    }
#define BOTH(name)                        \
    {                                     \
        name##_by_rows, name##_by_columns \
    }

#if LB_PARTS == 1
#define HEIGHT(name, height) VARIANTS(name, height, false)
#define ORDERS(name) \
    {                \
        BOTH(name)   \
    }
#else
#define HEIGHT(name, height) VARIANTS(name, height, false) VARIANTS(name##_second, height, true)
#define ORDERS(name)                    \
    {                                   \
        BOTH(name), BOTH(name##_second) \
    }
#endif

/* clang-format off */
HEIGHT(one, 1)
#if TALLEST >= 4
HEIGHT(two, 2)
HEIGHT(four, 4)
#endif
#if TALLEST >= 8
HEIGHT(eight, 8)
#endif

static variant *const variants[][LB_PARTS][2] = {
    ORDERS(one),
#if TALLEST >= 4
    ORDERS(two),
    ORDERS(four),
#endif
#if TALLEST >= 8
    ORDERS(eight)
#endif
};
/* clang-format on */

/* Takes the whole panels of each row, and gives the number of their terms. Its buffer must not
   share a frame with another's. */
OUT_OF_LINE int64_t add_whole_panels(const problem *t)
{
    const lb_product *s = t->s;
    for (int64_t i = 0; i < s->m; i++) {
        const input *a = t->a + i * s->a.row;
        stored *c = t->c + i * s->c.row;
        if (LB_PARTS == 2 && !s->swapped)
            multiply_by_panels((problem){s, a, t->b, c, t->alpha, 1, true});
        else
            multiply_by_panels((problem){s, a, t->b, c, t->alpha, 1, false});
    }
    return s->k / PANEL * PANEL;
}

INLINE void add_product(problem t)
{
    const lb_product *s = t.s;
    const bool by_columns = s->b.column != 1 || (s->n == 1 && s->b.row == 1);
    const int height = TALLEST > 1 ? (s->m > 1) + (s->m > 2) + (s->m > 4) : 0;
    lb_product rest;
    if (by_columns && suits_panels(s)) {
        const int64_t done = add_whole_panels(&t);
        if (done == s->k)
            return;
        rest = *s;
        rest.k -= done;
        t = (problem){.s = &rest, t.a + done * s->a.column, t.b + done, t.c, t.alpha};
    }
    variants[height][LB_PARTS == 2 && !s->swapped][by_columns](&t);
}

static void multiply_rows(const struct product *p, const lb_product *s)
{
    const multiplier alpha = multiplier_of(*(const stored *)p->alpha, 1, true);
    for (int64_t member = 0; member < s->count; member++) {
        stored *c = (stored *)p->c + index_in(&s->c, 0, 0, member);
        if (s->scales || s->clears || s->k == 0)
            scale_c(s, p->beta, c);
        if (s->k > 0)
            add_product((problem){.s = s,
                                  .a = (const input *)p->a + index_in(&s->a, 0, 0, member),
                                  .b = (const input *)p->b + index_in(&s->b, 0, 0, member),
                                  .c = c,
                                  .alpha = &alpha});
    }
}

/* Row i of a product whose A has a form, for up to PANEL columns from j on. The row of A is written
   out a panel at a time. The results wait in a copy, since C may be B. */
static void multiply_line(const struct product *p, int64_t i, int64_t j)
{
    lb_product s = p->shape;
    const factor f = factor_of((const input *)p->a + s.a.first, s.a, p->form_a);
    const int64_t end = is_lower(f.form) ? i + 1 : s.k;
    keep_rows(&s, i, i + 1);
    keep_columns(&s, j, least(j + PANEL, s.n));
    stored a[PANEL], results[PANEL], *c = (stored *)p->c + s.c.first;
    const int64_t inc = s.c.column;
    for (int64_t e = 0; !s.clears && e < s.n; e++)
        results[e] = c[e * inc];
    s.a = s.c = (lb_view){.row = PANEL, .column = 1};
    for (int64_t first = is_upper(f.form) ? i : 0; first < end; first += s.k) {
        s.k = least(PANEL - first % PANEL, end - first);
        for (int64_t q = 0; q < s.k; q++)
            a[q] = entry_of(&f, i, first + q);
        const input *b = (const input *)p->b + first * s.b.row;
        multiply_rows(&(struct product){s, a, b, results, p->alpha, .beta = p->beta}, &s);
        s.scales = s.clears = false;
    }
    for (int64_t e = 0; e < s.n; e++)
        c[e * inc] = results[e];
}

/* A triangular product in place must take a row after all of those that read it. */
COLD void multiply_each_row(const struct product *p)
{
    for (int64_t done = 0; done < p->shape.m; done++) {
        const int64_t i = is_upper(p->form_a) ? done : p->shape.m - 1 - done;
        lb_product s = p->shape;
        for (int64_t j = 0; p->form_a && j < s.n; j += PANEL)
            multiply_line(p, i, j);
        if (p->form_a)
            continue;
        keep_rows(&s, i, i + 1);
        keep_columns(&s, most(s.lowest, 0), least(s.highest + 1, s.n));
        multiply_rows(p, &s);
    }
}

thin_kernel BUILT(lb_thin_kernel_);

void BUILT(lb_thin_kernel_)(const struct product *p)
{
    if (!IS_NARROW && (p->form_a || is_partial(&p->shape))) {
        multiply_each_row(p);
        return;
    }
    for (int64_t i = 0; i < p->shape.m; i += TALLEST) {
        lb_product rows = p->shape;
        keep_rows(&rows, i, least(i + TALLEST, rows.m));
        multiply_rows(p, &rows);
    }
}
