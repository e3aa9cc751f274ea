#include "cases/form.h"

enum { X, SOURCE, TARGET, WEIGHT, DIVISOR, Y };

/* One column has a kernel of its own. The benchmark's rows have four terms each. */
static void shape_sparse_product(struct test_case *c, struct random *random)
{
    struct sparse_product *p = &c->p.sparse_product;
    if (!random)
        p->k = 4 * p->n;
    else if (one_in(random, 4))
        p->d = 1;
}

/* Numbers from `low` up to `end`, but for one in `spoilt` that is just outside. */
static void fill_integers(const struct test_case *c, int k, lb_i64 low, lb_i64 end, int spoilt,
                          struct random *random)
{
    for (lb_i64 number = 0; number < lines_in(c, k); number++) {
        const struct tensor_line x = line_of(c, k, number);
        for (lb_i64 i = 0; i < x.n; i++) {
            lb_i64 value = low + (end > low ? (lb_i64)(draw(random) % (uint64_t)(end - low)) : 0);
            if (spoilt && one_in(random, spoilt))
                value = one_in(random, 2) ? low - 1 : end;
            set_bits(x, i, 0, (uint64_t)value);
        }
    }
}

/* Weights of zero must hide whatever they meet, and those of 1 let ties through. */
static void fill_weights(const struct test_case *c, struct random *random)
{
    for (lb_i64 number = 0; number < lines_in(c, WEIGHT); number++) {
        const struct tensor_line x = line_of(c, WEIGHT, number);
        for (lb_i64 i = 0; i < x.n; i++)
            if (one_in(random, 2))
                set_bits(x, i, 0, nearest(x.t, !one_in(random, 4)));
    }
}

/* Sums of these are often ties, or miss one by less than f64 can tell. */
static void fill_near_ties(const struct test_case *c, int k, struct random *random)
{
    for (lb_i64 number = 0; number < lines_in(c, k); number++) {
        const struct tensor_line x = line_of(c, k, number);
        const double sizes[] = {1, 1 / (double)(UINT64_C(1) << x.t->digits), 0x1p-70};
        for (lb_i64 i = 0; i < x.n; i++) {
            const uint64_t size = nearest(x.t, sizes[draw_between(random, 0, 2)]);
            set_bits(x, i, 0, size | (draw(random) & sign_bit(x.t)));
        }
    }
}

static void fill_sparse_product(const struct test_case *c, struct filling how,
                                struct random *random)
{
    static const lb_i64 divisor_ends[] = {2, 10, 10, (lb_i64)1 << 29, ((lb_i64)1 << 53) + 1};
    const struct sparse_product *p = &c->p.sparse_product;
    const int spoilt = how.spoilt ? 4 * (int)p->k + 1 : 0;
    const lb_i64 targets = !how.is_tame && !spoilt && p->n > 3 && one_in(random, 4) ? 3 : p->n;
    fill_integers(c, SOURCE, 0, p->m, spoilt, random);
    fill_integers(c, TARGET, 0, targets, spoilt, random);
    if (!how.is_tame && one_in(random, 3)) {
        fill_near_ties(c, X, random);
        fill_near_ties(c, Y, random);
    }
    if (p->weight.type && !how.is_tame)
        fill_weights(c, random);
    if (p->divisor.type)
        fill_integers(c, DIVISOR, 1, divisor_ends[how.is_tame ? 1 : draw_between(random, 0, 4)],
                      spoilt, random);
}

const struct form sparse_product_form = {.shape = shape_sparse_product,
                                         .fill = fill_sparse_product};
