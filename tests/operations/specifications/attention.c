#include "attention/gradients.h"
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

/* Those of query i, which is q. */
static void find_scores(const struct attention *a, lb_i64 i, const number *q, const number *k,
                        number *scores)
{
    const struct type *t = result_of(type_of_code(a->q.type));
    for (lb_i64 j = 0; j < a->n; j++) {
        const number product = entry_of_product(t, 1, q, k + j * a->d, a->d, 0, 0);
        double score = in_type(t, creal(product) * in_type(t, a->scale));
        if (a->mask.type == LB_TYPE_BOOL)
            score = get(&a->mask, i, j) == 0 ? -HUGE_VAL : score;
        else if (a->mask.type)
            score = in_type(t, score + creal(get(&a->mask, i, j)));
        scores[j] = a->causal && j > i ? -HUGE_VAL : score;
    }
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
        find_scores(a, i, q + i * a->d, k, scores);
        take_softmax(t, a->n, scores);
        put_weighted_row(&a->out, i, scores, v, a->n, a->e);
    }
    free(q);
    free(k);
    free(v);
    free(scores);
    return LB_SUCCESS;
}

/* The product of k weights and k factors, in chains of `chain` terms that make panels of 128. */
static double counted_terms(const struct type *t, lb_i64 k, lb_i64 chain, const number *weights,
                            const number *factors)
{
    double c = 0, panel = 0, sum = 0;
    for (lb_i64 p = 0; p < k; p++) {
        const double a = creal(weights[p]), b = creal(factors[p]);
        if (a != 0)
            sum = t->bits == 64 ? fma(a, b, sum) : (double)fmaf((float)a, (float)b, (float)sum);
        if ((p + 1) % chain == 0 || p + 1 == k) {
            panel = in_type(t, panel + sum);
            sum = 0;
        }
        if ((p + 1) % 128 == 0 || p + 1 == k) {
            c = in_type(t, c + panel);
            panel = 0;
        }
    }
    return c;
}

/* c = a b, where a has m rows of k weights. */
static void put_product(const struct type *t, const struct strided *c, lb_i64 m, lb_i64 k, lb_i64 n,
                        lb_i64 chain, const number *a, const struct strided *b)
{
    number *columns = lines_of(b, n, k, true, false);
    for (lb_i64 i = 0; i < m; i++)
        for (lb_i64 j = 0; j < n; j++)
            put(c, i, j, counted_terms(t, k, chain, a + i * k, columns + j * k));
    free(columns);
}

lb_status specify_attention_gradients(const struct problem *problem)
{
    const struct attention_gradients *a = &problem->attention_gradients;
    const struct attention forward = forward_of(a);
    const struct type *t = result_of(type_of_code(a->q.type));
    const lb_i64 m = a->m, d = a->d, n = a->n, e = a->e;
    number *q = lines_of(&a->q, m, d, false, false), *k = lines_of(&a->k, n, d, false, false);
    number *g = lines_of(&a->g, m, e, false, false), *v = lines_of(&a->v, n, e, false, false);
    number *p = allocate((size_t)((3 * m + 1) * n), sizeof *p), *ds = p + n;
    number *turned_p = ds + m * n, *turned_ds = turned_p + m * n;
    for (lb_i64 i = 0; i < m; i++) {
        number *x = ds + i * n; /* the scores, then dp, and then ds */
        find_scores(&forward, i, q + i * d, k, x);
        memcpy(p, x, (size_t)n * sizeof *p);
        take_softmax(t, n, p);
        for (lb_i64 j = 0; j < n; j++) {
            p[j] = x[j] == -HUGE_VAL ? 0 : p[j];
            x[j] = p[j] == 0 ? 0 : entry_of_product(t, 1, g + i * e, v + j * e, e, 0, 0);
        }
        const double mean = rounded_dot(t, n, p, x, 1);
        for (lb_i64 j = 0; j < n; j++) {
            const double unscaled = in_type(t, creal(p[j]) * in_type(t, creal(x[j]) - mean));
            turned_ds[j * m + i] = x[j] =
                p[j] == 0 ? 0 : in_type(t, unscaled * in_type(t, a->scale));
            turned_p[j * m + i] = p[j];
        }
    }
    put_product(t, &a->dq, m, n, d, 128, ds, &a->k);
    put_product(t, &a->dk, n, m, d, 32, turned_ds, &a->q);
    put_product(t, &a->dv, n, m, e, 32, turned_p, &a->g);
    free(q);
    free(k);
    free(g);
    free(v);
    free(p);
    return LB_SUCCESS;
}
