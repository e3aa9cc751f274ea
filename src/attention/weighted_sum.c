/* Weighted sums of rows, which is attention's second product. Each entry is a correctly rounded dot
   product, so that weights of zero change nothing wherever they stand.

   In f64, lb_reduce makes them. In f32, the quick step of bound.h decides nearly all. Either way,
   an entry that comes out as NaN is made again from the terms that count. */
#include <math.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "attention/wider_product.h"
#include "operations/copy.h"
#include "runtime/builds.h"
#include "runtime/fp_mode.h"

#define DECLARE(build, ...) wider_product lb_wider_product_f64_##build;
#define ENTRY(build, ...) lb_wider_product_f64_##build,
LB_BUILDS(DECLARE, )
static wider_product *const wider_products[] = {LB_BUILDS(ENTRY, )};

static double value_at(const void *x, int type)
{
    return type == LB_TYPE_F32 ? (double)*(const float *)x : *(const double *)x;
}

static struct line column_of(const struct weighted_sum *w, int64_t member, int64_t j)
{
    char *b = start_of(&w->b, member);
    return (struct line){b + j * w->b.step[1] * size_of(w->b.type), w->b.type, w->b.step[0]};
}

/* An entry from those of its k terms that count. `terms` has room for 2 k doubles. */
static void settle(int64_t k, struct line row, struct line column, double terms[], void *entry)
{
    lb_gather_line(k, row, terms, LB_TYPE_F64);
    lb_gather_line(k, column, terms + k, LB_TYPE_F64);
    for (int64_t q = 0; q < k; q++)
        terms[k + q] = terms[q] == 0 ? 0 : terms[k + q];
    const lb_reduction dot = {LB_DOT, LB_TYPE_F64, row.type, 1, k, {0, 1}, {0, 1}, {1, 1}};
    (void)lb_reduce(&dot, terms, terms + k, entry);
}

lb_status lb_mend_weighted_row(const struct weighted_sum *w, lb_i64 member, lb_i64 row)
{
    const int type = w->c.type;
    const int64_t size = size_of(type),
                  first = w->c.first + member * w->c.stride + row * w->c.step[0];
    double *terms = NULL;
    for (int64_t j = 0; j < w->n; j++) {
        char *entry = (char *)w->c.data + (first + j * w->c.step[1]) * size;
        if (isnan(value_at(entry, type))) {
            if (!terms && !(terms = allocate_bytes(2 * (double)w->k * sizeof *terms)))
                return LB_NO_MEMORY;
            settle(w->k, row_in(&w->a, member, row), column_of(w, member, j), terms, entry);
        }
        if (value_at(entry, type) == 0)
            memset(entry, 0, (size_t)size);
    }
    free_aligned(terms);
    return LB_SUCCESS;
}

/* Only a NaN or a zero can be due to the terms that do not count. Dot products are quickest along
   neighbours, so b is first turned if there are enough rows to repay that. */
static lb_status by_dots(const struct weighted_sum *w, int64_t member)
{
    enum { FEW_ROWS = 3 };
    const int type = w->c.type;
    const bool turns = w->m > FEW_ROWS && w->k > 1 && w->b.step[0] != 1;
    double *turned = turns ? allocate_bytes((double)w->k * (double)w->n * sizeof *turned) : NULL;
    for (int64_t j = 0; turned && j < w->n; j++)
        lb_gather_line(w->k, column_of(w, member, j), turned + j * w->k, type);
    const lb_strides a = {0, w->a.step[1]}, c = {w->c.step[1], 1};
    const lb_strides b = {turned ? w->k : w->b.step[1], turned ? 1 : w->b.step[0]};
    const lb_reduction dots = {LB_DOT, type, type, w->n, w->k, b, a, c};
    lb_status status = LB_SUCCESS;
    for (int64_t i = 0; i < w->m && !status; i++) {
        (void)lb_reduce(&dots, turned ? turned : start_of(&w->b, member),
                        row_in(&w->a, member, i).at, row_in(&w->c, member, i).at);
        status = lb_mend_weighted_row(w, member, i);
    }
    free_aligned(turned);
    return status;
}

lb_status lb_cpu_weighted_sum(const struct problem *p)
{
    const struct weighted_sum *w = &p->weighted_sum;
    const bool is_quick = w->c.type == LB_TYPE_F32 && w->k > 0;
    lb_status status = LB_SUCCESS;
    const fp_mode saved = enter_default_mode();
    for (int64_t member = 0; member < w->count && !status; member++)
        status = is_quick ? wider_products[lb_chosen_build()](w, member) : by_dots(w, member);
    restore_mode(saved);
    return status;
}
