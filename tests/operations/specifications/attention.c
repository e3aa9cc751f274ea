#include "operations/specifications/steps.h"

/* Row i of c, from k weights and the n columns of the values. A zero is +0. */
static void put_weighted_row(const struct strided *c, lb_i64 i, const number *weights,
                             const number *columns, lb_i64 k, lb_i64 n)
{
    number *values = allocate((size_t)k, sizeof *values);
    for (lb_i64 j = 0; j < n; j++) {
        for (lb_i64 q = 0; q < k; q++)
            values[q] = weights[q] == 0 ? 0 : columns[j * k + q];
        put(c, i, j, rounded_dot(result_of(type_of_code(c->type)), k, weights, values, 1) + 0.0);
    }
    free(values);
}

lb_status specify_weighted_sum(const struct problem *p)
{
    const struct weighted_sum *w = &p->weighted_sum;
    number *a = lines_of(&w->a, w->m, w->k, false, false);
    number *b = lines_of(&w->b, w->n, w->k, true, false);
    for (lb_i64 i = 0; i < w->m; i++)
        put_weighted_row(&w->c, i, a + i * w->k, b, w->k, w->n);
    free(a);
    free(b);
    return LB_SUCCESS;
}

/* Our own, in place, which has a bound and no other specification. */
static void take_softmax(const struct type *t, lb_i64 n, number *x)
{
    const int type = t->bits == 64 ? LB_TYPE_F64 : LB_TYPE_F32;
    char *row = allocate((size_t)n, bytes_in(t));
    for (lb_i64 j = 0; j < n; j++)
        put_number(t, row, j, x[j]);
    if (lb_reduce(&(lb_reduction){LB_SOFTMAX, type, 0, 1, n, {0, 1}, {0, 1}, {0, 1}}, row, NULL,
                  row))
        refuse("softmax refuses the scores");
    for (lb_i64 j = 0; j < n; j++)
        x[j] = get_number(t, row, j);
    free(row);
}

lb_status specify_attention(const struct problem *p)
{
    const struct attention *a = &p->attention;
    const struct type *t = result_of(type_of_code(a->q.type));
    number *q = lines_of(&a->q, a->m, a->d, false, false);
    number *k = lines_of(&a->k, a->n, a->d, false, false);
    number *v = lines_of(&a->v, a->e, a->n, true, false);
    number *scores = allocate((size_t)a->n, sizeof *scores);
    for (lb_i64 i = 0; i < a->m; i++) {
        for (lb_i64 j = 0; j < a->n; j++) {
            const number product = entry_of_product(t, 1, q + i * a->d, k + j * a->d, a->d, 0, 0);
            double score = in_type(t, creal(product) * in_type(t, a->scale));
            if (a->mask.type == LB_TYPE_BOOL)
                score = get(&a->mask, i, j) == 0 ? -HUGE_VAL : score;
            else if (a->mask.type)
                score = in_type(t, score + creal(get(&a->mask, i, j)));
            scores[j] = a->causal && j > i ? -HUGE_VAL : score;
        }
        take_softmax(t, a->n, scores);
        put_weighted_row(&a->out, i, scores, v, a->n, a->e);
    }
    free(q);
    free(k);
    free(v);
    free(scores);
    return LB_SUCCESS;
}
