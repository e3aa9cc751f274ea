#include "hunt/exact_sums.h"

#include <math.h>
#include <stdlib.h>

#include "console/messages.h"

/* The first holds exactly any sum of products of doubles, times the square of its length. */
enum { WHOLE_SUM = 4500, RESULT = 192 };

/* One line under judgement. */
struct court {
    const struct test_case *c;
    verdict_listener *listen;
    void *context;
    const struct type *in;
    lb_i64 line, n;
    struct element *elements;
    struct tensor_line out;
};

/* `size` says in whose ulps the error is, and `allowance` is taken from it. */
static void announce(const struct court *court, lb_i64 i, int part, mpfr_srcptr exact,
                     mpfr_srcptr size, double allowance)
{
    const struct type *t = court->out.t;
    const double bound = court->c->f->bound;
    struct sum_verdict v = {court->line, court->elements, part, get_bits(court->out, i, part),
                            .exact = exact};
    double y = value_of(t, v.result);
    const bool is_canonical = !isnan(y) || v.result == nearest(t, (double)NAN);
    y = y == 0 && bound > 0.5 ? copysign(y, mpfr_signbit(exact) ? -1 : 1) : y;
    v.of = judge_real(t, y, exact, size);
    if (allowance > 0 && v.of.ulp > 0)
        v.of.ulp = fmax(0, v.of.ulp - allowance / ulp_at(t, size));
    v.keeps_promise =
        !v.of.fault && is_canonical && (bound > 0.5 ? v.of.ulp <= bound : v.of.rounded);
    court->listen(court->context, court->c, &v);
}

static void add_product(mpfr_t sum, double x, double y)
{
    MPFR_DECL_INIT(product, 106);
    mpfr_set_d(product, x, MPFR_RNDN);
    mpfr_mul_d(product, product, y, MPFR_RNDN);
    mpfr_add(sum, sum, product, MPFR_RNDN);
}

static void add_element(mpfr_t sum, const struct type *t, int operation, struct element e, int part)
{
    double x = value_of(t, e.x[0]), x_imaginary = value_of(t, e.x[1]);
    double y = value_of(t, e.y[0]), y_imaginary = value_of(t, e.y[1]);
    x_imaginary = operation == LB_DOTC ? -x_imaginary : x_imaginary;
    if (operation == LB_NORM) {
        add_product(sum, x, x);
        add_product(sum, x_imaginary, x_imaginary);
    } else if (reads_y(operation)) {
        add_product(sum, x, part ? y_imaginary : y);
        if (t->parts == 2)
            add_product(sum, x_imaginary, part ? y : -y_imaginary);
    } else {
        mpfr_add_d(sum, sum, part ? x_imaginary : x, MPFR_RNDN);
    }
}

static void add_line(mpfr_t sum, const struct court *court, int operation, int part)
{
    mpfr_set_zero(sum, court->n ? -1 : 1);
    for (lb_i64 i = 0; i < court->n; i++)
        add_element(sum, court->in, operation, court->elements[i], part);
}

/* By the definition, with every distance from the mean multiplied by n. It is rounded to odd. */
static void find_variance(mpfr_t total, const struct court *court)
{
    mpfr_t sum, distance;
    mpfr_inits2(WHOLE_SUM, sum, distance, (mpfr_ptr)NULL);
    mpfr_set_zero(total, 1);
    for (int part = 0; part < court->in->parts; part++) {
        add_line(sum, court, LB_SUM, part);
        for (lb_i64 i = 0; i < court->n; i++) {
            mpfr_set_d(distance, value_of(court->in, court->elements[i].x[part]), MPFR_RNDN);
            mpfr_mul_si(distance, distance, court->n, MPFR_RNDN);
            mpfr_sub(distance, distance, sum, MPFR_RNDN);
            mpfr_fma(total, distance, distance, total, MPFR_RNDN);
        }
    }
    mpfr_set_si(sum, court->n, MPFR_RNDN);
    mpfr_set_si(distance, court->c->p.attribute[0].integer, MPFR_RNDN);
    mpfr_dim(sum, sum, distance, MPFR_RNDN);
    mpfr_mul_si(sum, sum, court->n * court->n, MPFR_RNDN);
    round_to_odd(total, mpfr_div(total, total, sum, MPFR_RNDZ));
    mpfr_clears(sum, distance, (mpfr_ptr)NULL);
}

static void judge_rounded(const struct court *court, int part)
{
    const int operation = court->c->p.operation;
    const bool is_root = operation == LB_NORM || operation == LB_STD;
    mpfr_t sum, exact;
    mpfr_init2(sum, WHOLE_SUM);
    mpfr_init2(exact, RESULT);
    is_variance(operation) ? find_variance(sum, court) : add_line(sum, court, operation, part);
    round_to_odd(exact, is_root                ? mpfr_sqrt(exact, sum, MPFR_RNDZ)
                        : operation == LB_MEAN ? mpfr_div_si(exact, sum, court->n, MPFR_RNDZ)
                                               : mpfr_set(exact, sum, MPFR_RNDZ));
    announce(court, 0, part, exact, exact, 0);
    mpfr_clears(sum, exact, (mpfr_ptr)NULL);
}

static void judge_prefixes(const struct court *court, int part)
{
    mpfr_t sum, exact;
    mpfr_init2(sum, WHOLE_SUM);
    mpfr_init2(exact, RESULT);
    mpfr_set_zero(sum, -1);
    for (lb_i64 i = 0; i < court->n; i++) {
        add_element(sum, court->in, LB_SUM, court->elements[i], part);
        round_to_odd(exact, mpfr_set(exact, sum, MPFR_RNDZ));
        announce(court, i, part, exact, exact, 0);
    }
    mpfr_clears(sum, exact, (mpfr_ptr)NULL);
}

/* What all of a row's results need. L is log(sum of e^(x - largest)). */
struct study {
    double largest; /* NaN if any entry is */
    mpfr_t l;
    double underflows; /* the error that docs/sums.md allows L for exponentials that underflow */
};

static double entry_of(const struct court *court, lb_i64 i)
{
    return value_of(court->in, court->elements[i].x[0]);
}

static void set_difference(mpfr_t d, double x, double largest)
{
    mpfr_set_d(d, x, MPFR_RNDN);
    mpfr_sub_d(d, d, largest, MPFR_RNDN);
}

static void study_row(const struct court *court, struct study *row)
{
    const struct type *working = court->in->bits == 64 ? &type_f64 : &type_f32;
    lb_i64 peak = -1, n = court->n;
    row->largest = -HUGE_VAL;
    for (lb_i64 i = 0; i < n && !isnan(row->largest); i++) {
        if (!(entry_of(court, i) <= row->largest)) {
            row->largest = entry_of(court, i);
            peak = i;
        }
    }
    MPFR_DECL_INIT(e, RESULT);
    mpfr_set_zero(row->l, 1);
    for (lb_i64 i = 0; i < n && isfinite(row->largest); i++) {
        set_difference(e, entry_of(court, i), row->largest);
        mpfr_exp(e, e, MPFR_RNDN);
        if (i != peak)
            mpfr_add(row->l, row->l, e, MPFR_RNDN);
        row->underflows += mpfr_regular_p(e) && mpfr_get_exp(e) < 2 - working->emax ? 1.3 : 0;
    }
    row->underflows *= value_of(working, 1);
    mpfr_log1p(row->l, row->l, MPFR_RNDN);
}

static void exact_entry(mpfr_t exact, int operation, double x, const struct study *row)
{
    if (operation == LB_LOGSUMEXP) {
        mpfr_add_d(exact, row->l, row->largest, MPFR_RNDN);
        return;
    }
    /* A row that is wholly masked has no share for any entry. */
    set_difference(exact, x, row->largest == -HUGE_VAL ? 0 : row->largest);
    mpfr_sub(exact, exact, row->l, MPFR_RNDN);
    if (row->largest == HUGE_VAL)
        mpfr_set_nan(exact);
    if (operation == LB_SOFTMAX)
        mpfr_exp(exact, exact, MPFR_RNDN);
}

static void judge_row(const struct court *court)
{
    const int operation = court->c->p.operation;
    struct study row = {.underflows = 0};
    mpfr_t exact;
    mpfr_inits2(RESULT, row.l, exact, (mpfr_ptr)NULL);
    study_row(court, &row);
    for (lb_i64 i = 0; i < court->out.n; i++) {
        exact_entry(exact, operation, entry_of(court, i), &row);
        const bool cancels = operation == LB_LOGSUMEXP && mpfr_cmpabs(row.l, exact) > 0;
        announce(court, i, 0, exact, cancels ? row.l : exact,
                 operation == LB_SOFTMAX ? 0 : row.underflows);
    }
    mpfr_clears(row.l, exact, (mpfr_ptr)NULL);
}

void judge_case(const struct test_case *c, verdict_listener *listen, void *context)
{
    struct court court = {c, listen, context, c->f->in, .n = c->p.size[0]};
    court.elements = allocate((size_t)court.n + 1, sizeof *court.elements);
    for (; court.line < lines_in(c, 0); court.line++) {
        get_line(c, court.line, court.elements);
        court.out = line_of(c, 1 + reads_y(c->p.operation), court.line);
        for (int part = 0; part < court.out.t->parts; part++)
            if (adds_exponentials(c->p.operation))
                judge_row(&court);
            else
                (c->p.operation == LB_CUMSUM ? judge_prefixes : judge_rounded)(&court, part);
    }
    free(court.elements);
}
