/* Each function here takes one member of a batch. What is correctly rounded comes from MPFR. Where
   the manual names one of our faithful functions as a step, such as lb_div, that is called. */
#include "operations/specifications.h"

#include "hunt/exact_sums.h"

#include "helpers/orders.h"
#include "helpers/product_cases.h"

typedef lb_status specification(const struct problem *p);

static number get(const struct strided *x, lb_i64 i, lb_i64 j)
{
    return get_number(type_of_code(x->type), x->data, x->first + i * x->step[0] + j * x->step[1]);
}

static void put(const struct strided *x, lb_i64 i, lb_i64 j, number z)
{
    put_number(type_of_code(x->type), x->data, x->first + i * x->step[0] + j * x->step[1], z);
}

/* A matrix's rows, or its columns, one after another. The caller frees them. */
static number *lines_of(const struct strided *x, lb_i64 count, lb_i64 length, bool by_columns,
                        bool is_conjugated)
{
    number *lines = allocate((size_t)(count * length), sizeof *lines);
    for (lb_i64 i = 0; i < count; i++) {
        for (lb_i64 j = 0; j < length; j++) {
            const number z = by_columns ? get(x, j, i) : get(x, i, j);
            lines[i * length + j] = is_conjugated ? conj(z) : z;
        }
    }
    return lines;
}

static number factor_or(number absent, const void *factor, const struct type *t)
{
    return factor ? get_number(t, factor, 0) : absent;
}

/* The sum of the real a[i] b[i] over the divisor, rounded once. A null b is all ones. */
static double rounded_dot(const struct type *t, lb_i64 n, const number *a, const number *b,
                          lb_i64 divisor)
{
    MPFR_DECL_INIT(sum, 4400);
    MPFR_DECL_INIT(term, 106);
    mpfr_t quotient;
    mpfr_init2(quotient, 60);
    mpfr_set_zero(sum, n ? -1 : 1);
    for (lb_i64 i = 0; i < n; i++) {
        mpfr_set_d(term, creal(a[i]), MPFR_RNDN);
        mpfr_mul_d(term, term, b ? creal(b[i]) : 1, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    round_to_odd(quotient, mpfr_div_si(quotient, sum, divisor, MPFR_RNDZ));
    const double result =
        t->bits == 64 ? mpfr_get_d(quotient, MPFR_RNDN) : (double)mpfr_get_flt(quotient, MPFR_RNDN);
    mpfr_clear(quotient);
    return result;
}

static lb_status gemm(const struct problem *p)
{
    const struct gemm *g = &p->gemm;
    const struct type *t = type_of_code(g->c.type);
    number *a = lines_of(&g->a, g->m, g->k, false, g->conjugate_a);
    number *b = lines_of(&g->b, g->n, g->k, true, g->conjugate_b);
    for (lb_i64 i = 0; i < g->m; i++)
        for (lb_i64 j = 0; j < g->n; j++)
            put(&g->c, i, j,
                entry_of_product(t, factor_or(1, g->alpha, t), a + i * g->k, b + j * g->k, g->k,
                                 factor_or(0, g->beta, t), get(&g->c, i, j)));
    free(a);
    free(b);
    return LB_SUCCESS;
}

/* An upper triangle's unknowns are solved from the last. */
static struct strided in_solving_order(struct strided x, const struct trsm *s, int axes)
{
    for (int i = 0; s->upper && i < axes; i++) {
        x.first += (s->n - 1) * x.step[i];
        x.step[i] = -x.step[i];
    }
    return x;
}

static lb_status trsm(const struct problem *p)
{
    const struct trsm *s = &p->trsm;
    const struct type *t = type_of_code(s->b.type);
    const struct strided a = in_solving_order(s->a, s, 2), b = in_solving_order(s->b, s, 1);
    const number alpha = factor_or(1, s->alpha, t);
    number *l = lines_of(&a, s->n, s->n, false, s->conjugate);
    number *sides = lines_of(&b, s->k, s->n, true, false);
    for (lb_i64 j = 0; j < s->k; j++) {
        number *x = sides + j * s->n;
        for (lb_i64 i = 0; i < s->n; i++)
            x[i] = scaled_by(t, alpha, x[i]);
        if (alpha != 0)
            substitute(t, l, s->n, s->n, s->unit, x);
        for (lb_i64 i = 0; i < s->n; i++)
            put(&b, i, j, x[i]);
    }
    free(l);
    free(sides);
    return LB_SUCCESS;
}

static lb_status potrf(const struct problem *p)
{
    const struct potrf *f = &p->potrf;
    number *rows = lines_of(&f->a, f->n, f->n, f->upper, false);
    number *l = allocate((size_t)(f->n * f->n), sizeof *l);
    lb_i64 minor = 0;
    for (lb_i64 i = 0; i < f->n; i++) {
        if (!factor_row(type_of_code(f->a.type), l, f->n, i, rows + i * f->n) && !minor)
            minor = i + 1;
        for (lb_i64 j = 0; j <= i; j++)
            put(&f->a, f->upper ? j : i, f->upper ? i : j, rows[i * f->n + j]);
    }
    if (f->minor.type)
        put(&f->minor, 0, 0, (double)minor);
    free(rows);
    free(l);
    return minor ? LB_NOT_POSITIVE_DEFINITE : LB_SUCCESS;
}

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

static lb_status weighted_sum(const struct problem *p)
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

static lb_status attention(const struct problem *p)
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

struct spread {
    double mean, scale;
};

/* Of a row that is multiplied by the unit. `d` gets its deviations. */
static struct spread spread_of(const struct strided *x, lb_i64 n, bool is_centred, double epsilon,
                               double unit, number *d)
{
    const struct type *t = result_of(type_of_code(x->type));
    number *squares = allocate((size_t)n, sizeof *squares);
    epsilon = in_type(t, in_type(t, unit * in_type(t, epsilon)) * unit);
    for (lb_i64 i = 0; i < n; i++)
        d[i] = in_type(t, creal(get(x, i, 0)) * unit);
    const double mean = is_centred ? rounded_dot(t, n, d, NULL, n) : 0;
    for (lb_i64 i = 0; i < n; i++) {
        d[i] = in_type(t, creal(d[i]) - mean);
        squares[i] = in_type(t, creal(d[i]) * creal(d[i]));
    }
    const double variance =
        is_centred ? fused(t, rounded_dot(t, n, d, d, 1), 1 / fmax((double)n, 1), epsilon)
                   : in_type(t, rounded_dot(t, n, squares, NULL, n) + epsilon);
    free(squares);
    return (struct spread){mean, t->bits == 64 ? lb_rsqrt_f64(variance)
                                               : (double)lb_rsqrt_f32((float)variance)};
}

/* A row whose squares leave the range is taken again, in other units. */
static void normalise(const struct layer_norm *l, bool is_centred)
{
    const struct type *t = result_of(type_of_code(l->x.type));
    number *d = allocate((size_t)l->n, sizeof *d);
    const struct spread plain = spread_of(&l->x, l->n, is_centred, l->epsilon, 1, d);
    const bool underflows = plain.scale > ldexp(1, -emin_of(t) / 2) && fabs(plain.mean) < 1;
    const double unit = plain.scale == 0 ? (t->bits == 64 ? 0x1p-560 : 0x1p-80)
                        : underflows     ? (t->bits == 64 ? 0x1p600 : 0x1p100)
                                         : 1;
    const double scale =
        unit == 1 ? plain.scale : spread_of(&l->x, l->n, is_centred, l->epsilon, unit, d).scale;
    for (lb_i64 i = 0; i < l->n; i++)
        put(&l->y, i, 0,
            fused(t, in_type(t, creal(d[i]) * scale),
                  l->weight.type ? creal(get(&l->weight, i, 0)) : 1,
                  l->bias.type ? creal(get(&l->bias, i, 0)) : -0.0));
    if (l->mean.type)
        put(&l->mean, 0, 0, plain.mean);
    if (l->scale.type)
        put(&l->scale, 0, 0, scale * unit);
    free(d);
}

static lb_status layer_norm(const struct problem *p)
{
    normalise(&p->layer_norm, true);
    return LB_SUCCESS;
}

static lb_status rms_norm(const struct problem *p)
{
    const struct rms_norm *r = &p->rms_norm;
    normalise(
        &(struct layer_norm){
            .n = r->n, .x = r->x, .weight = r->weight, .y = r->y, .epsilon = r->epsilon},
        false);
    return LB_SUCCESS;
}

static specification *const specifications[OPERATION_COUNT] = {
    [LB_GEMM] = gemm,           [LB_TRSM] = trsm,
    [LB_POTRF] = potrf,         [LB_WEIGHTED_SUM] = weighted_sum,
    [LB_ATTENTION] = attention, [LB_LAYER_NORM] = layer_norm,
    [LB_RMS_NORM] = rms_norm,
};

static void require_promise(void *context, const struct test_case *c, const struct sum_verdict *v)
{
    (void)context;
    if (!v->keeps_promise)
        refuse("%s %s: line %ld of %ld elements is %g ulp off (%s)", c->f->name, c->f->type,
               (long)v->line, (long)c->p.size[0], v->of.ulp, fault_names[v->of.fault]);
}

/* A sum is specified by its exact value, so ours stands if MPFR's judge passes it. */
static void specify_sum(const struct test_case *c)
{
    struct test_case ours = copy_of_case(c);
    compute_on_host(&ours);
    judge_case(&ours, require_promise, NULL);
    const int k = 1 + reads_y(c->p.operation);
    for (lb_i64 i = 0; i < lines_in(c, k); i++) {
        const struct tensor_line from = line_of(&ours, k, i), to = line_of(c, k, i);
        for (lb_i64 j = 0; j < to.n; j++)
            memcpy(to.first + j * to.step, from.first + j * from.step, bytes_in(to.t));
    }
    free_case(&ours);
}

lb_status specify_case(const struct test_case *c)
{
    lb_status status = LB_SUCCESS;
    if (c->f->kind == A_SUM) {
        specify_sum(c);
        return status;
    }
    if (!specifications[c->p.operation])
        refuse("%s has no specification in " __FILE__, c->f->name);
    for (lb_i64 member = 0; member < c->runs * c->p.count; member++) {
        struct problem p = c->p;
        FOR_OPERANDS (k, c)
            p.operand[k].first +=
                member / p.count * c->run_stride[k] + member % p.count * p.operand[k].stride;
        const lb_status its = specifications[p.operation](&p);
        status = status ? status : its;
    }
    return status;
}
