#include "reductions/exact.h"

#include <math.h>

/* The first holds any sum of products of doubles exactly. */
enum { WHOLE_SUM = 4300, RESULT = 192 };

struct court {
    const struct sum_case *c;
    const struct type *in, *out;
    double bound;
    verdict_listener *listen;
    void *context;
};

static void announce(const struct court *court, struct sum_verdict v)
{
    bool is_canonical =
        !isnan(value_of(court->out, v.result)) || v.result == nearest(court->out, (double)NAN);
    v.keeps_promise = !v.of.fault && is_canonical &&
                      (court->bound > 0.5 ? v.of.ulp <= court->bound : v.of.rounded);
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
    } else if (is_dot(operation)) {
        add_product(sum, x, part ? y_imaginary : y);
        if (t->parts == 2)
            add_product(sum, x_imaginary, part ? y : -y_imaginary);
    } else {
        mpfr_add_d(sum, sum, part ? x_imaginary : x, MPFR_RNDN);
    }
}

static void judge_rounded(const struct court *court, lb_i64 line, int part)
{
    const lb_reduction *r = &court->c->r;
    mpfr_t sum, exact;
    mpfr_init2(sum, WHOLE_SUM);
    mpfr_init2(exact, RESULT);
    mpfr_set_zero(sum, r->n ? -1 : 1);
    for (lb_i64 i = 0; i < r->n; i++)
        add_element(sum, court->in, r->operation, get_element(court->c, line, i), part);
    round_to_odd(exact, r->operation == LB_NORM   ? mpfr_sqrt(exact, sum, MPFR_RNDZ)
                        : r->operation == LB_MEAN ? mpfr_div_si(exact, sum, r->n, MPFR_RNDZ)
                                                  : mpfr_set(exact, sum, MPFR_RNDZ));
    uint64_t y = get_sum_result(court->c, line, 0, part);
    announce(court, (struct sum_verdict){
                        line, 0, part, y, exact,
                        .of = judge_real(court->out, value_of(court->out, y), exact, exact)});
    mpfr_clears(sum, exact, (mpfr_ptr)NULL);
}

/* What all of a row's results need. L is log(sum of e^(x - largest)). */
struct row {
    double largest; /* NaN if any entry is */
    mpfr_t l;
    double underflows; /* the error that docs/sums.md allows L for exponentials that underflow */
};

static double entry_of(const struct court *court, lb_i64 line, lb_i64 i)
{
    return value_of(court->in, get_element(court->c, line, i).x[0]);
}

static void set_difference(mpfr_t d, double x, double largest)
{
    mpfr_set_d(d, x, MPFR_RNDN);
    mpfr_sub_d(d, d, largest, MPFR_RNDN);
}

static void study_row(const struct court *court, lb_i64 line, struct row *row)
{
    const struct type *working = court->in->bits == 64 ? &type_f64 : &type_f32;
    lb_i64 peak = -1, n = court->c->r.n;
    row->largest = -HUGE_VAL;
    for (lb_i64 i = 0; i < n && !isnan(row->largest); i++) {
        if (!(entry_of(court, line, i) <= row->largest)) {
            row->largest = entry_of(court, line, i);
            peak = i;
        }
    }
    MPFR_DECL_INIT(e, RESULT);
    mpfr_set_zero(row->l, 1);
    for (lb_i64 i = 0; i < n && isfinite(row->largest); i++) {
        set_difference(e, entry_of(court, line, i), row->largest);
        mpfr_exp(e, e, MPFR_RNDN);
        if (i != peak)
            mpfr_add(row->l, row->l, e, MPFR_RNDN);
        row->underflows += mpfr_regular_p(e) && mpfr_get_exp(e) < 2 - working->emax ? 1.3 : 0;
    }
    row->underflows *= value_of(working, 1);
    mpfr_log1p(row->l, row->l, MPFR_RNDN);
}

static void exact_entry(mpfr_t exact, int operation, double x, const struct row *row)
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

static void judge_row(const struct court *court, lb_i64 line)
{
    const lb_reduction *r = &court->c->r;
    struct row row = {.underflows = 0};
    mpfr_t exact;
    mpfr_inits2(RESULT, row.l, exact, (mpfr_ptr)NULL);
    study_row(court, line, &row);
    for (lb_i64 i = 0; i < results_of_line(r); i++) {
        exact_entry(exact, r->operation, r->n ? entry_of(court, line, i) : 0, &row);
        struct sum_verdict v = {line, i, 0, get_sum_result(court->c, line, i, 0), .exact = exact};
        double y = value_of(court->out, v.result);
        mpfr_srcptr size =
            r->operation == LB_LOGSUMEXP && mpfr_cmpabs(row.l, exact) > 0 ? row.l : exact;
        v.of = judge_real(court->out, y == 0 ? copysign(y, mpfr_signbit(exact) ? -1 : 1) : y, exact,
                          size);
        if (r->operation != LB_SOFTMAX && v.of.ulp > 0)
            v.of.ulp = fmax(0, v.of.ulp - row.underflows / ulp_at(court->out, size));
        announce(court, v);
    }
    mpfr_clears(row.l, exact, (mpfr_ptr)NULL);
}

void judge_case(const struct sum_case *c, double bound, verdict_listener *listen, void *context)
{
    struct court court = {
        c, type_of_code(c->r.type), type_of_code(c->r.result_type), bound, listen, context};
    for (lb_i64 line = 0; line < c->r.lines; line++) {
        if (is_softmax_family(c->r.operation))
            judge_row(&court, line);
        for (int part = 0; !is_softmax_family(c->r.operation) && part < court.out->parts; part++)
            judge_rounded(&court, line, part);
    }
}
