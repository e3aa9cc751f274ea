/* A few rows times a matrix, which is read once, where it lies. This is gemv too. The file is
   compiled once for each type of input (LB_ELEMENT) and build. */
#define LB_SCALAR_LANES
#include LB_LANES

#include "lanes/scalar.h"
#include "product/thin_by_columns.h"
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

VARIANTS(one, 1, false)
VARIANTS(two, 2, false)
VARIANTS(four, 4, false)
#if LB_PARTS == 1
VARIANTS(eight, 8, false)

static variant *const variants[1][4][2] = {{BOTH(one), BOTH(two), BOTH(four), BOTH(eight)}};
#else
VARIANTS(one_second, 1, true)
VARIANTS(two_second, 2, true)
VARIANTS(four_second, 4, true)

static variant *const variants[2][3][2] = {{BOTH(one), BOTH(two), BOTH(four)},
                                           {BOTH(one_second), BOTH(two_second), BOTH(four_second)}};
#endif

static variant *variant_for(const lb_product *s)
{
    bool by_columns = s->b.column != 1;
    return variants[LB_PARTS == 2 && !s->swapped][(s->m > 1) + (s->m > 2) + (s->m > 4)][by_columns];
}

/* C = beta C, along whichever way C's entries are closer together. */
static void scale_c(const lb_product *s, const stored *beta, stored *c)
{
    bool by_rows = s->m == 1 || s->c.column == 1;
    int64_t lines = by_rows ? s->m : s->n, length = by_rows ? s->n : s->m;
    int64_t inc = by_rows ? s->c.column : s->c.row, ld = by_rows ? s->c.row : s->c.column;
    for (int64_t i = 0; i < lines; i++) {
        stored *line = c + i * ld;
        if (s->clears && inc == 1) {
            memset(line, 0, (size_t)length * sizeof(stored));
            continue;
        }
        for (int64_t j = 0; j < length; j++) {
            element x = s->clears ? zero_element() : broadcast(line + j * inc);
            put(line + j * inc, finished(s->scales ? multiply(broadcast(beta), x) : x));
        }
    }
}

thin_kernel BUILT(lb_thin_kernel_);

void BUILT(lb_thin_kernel_)(const struct product *p)
{
    const lb_product *s = &p->shape;
    const multiplier alpha = multiplier_of(*(const stored *)p->alpha, 1, true);
    for (int64_t member = 0; member < s->count; member++) {
        stored *c = (stored *)p->c + index_in(&s->c, 0, 0, member);
        if (s->scales || s->clears || s->k == 0)
            scale_c(s, p->beta, c);
        if (s->k > 0)
            variant_for(s)(&(problem){.s = s,
                                      .a = (const input *)p->a + index_in(&s->a, 0, 0, member),
                                      .b = (const input *)p->b + index_in(&s->b, 0, 0, member),
                                      .c = c,
                                      .alpha = &alpha});
    }
}
