/* Variances and standard deviations against MPFR, which holds the sums exactly. */
#include "helpers/support.h"

#include <mpfr.h>

#include "reductions/reducer.h"

enum { EXACT = 4500 }; /* bits, which hold any sum of squares times n */

/* Rounds to odd, so that the last rounding is the only one that counts. */
static void to_odd(mpfr_t x, int inexact)
{
    if (inexact && mpfr_regular_p(x) && mpfr_min_prec(x) < mpfr_get_prec(x))
        mpfr_nextabove(x);
}

/* By the definition, with every distance from the mean multiplied by n. */
static uint64_t right_result(const struct sum_case *c, lb_i64 line)
{
    const lb_reduction *r = &c->r;
    const struct type *t = type_of_code(r->type), *to = type_of_code(r->result_type);
    mpfr_t sum, distance, total;
    mpfr_inits2(EXACT, sum, distance, total, (mpfr_ptr)NULL);
    mpfr_set_zero(total, 1);
    for (lb_i64 part = 0; part < t->parts; part++) {
        mpfr_set_zero(sum, 1);
        for (lb_i64 k = 0; k < 2 * r->n; k++) {
            const lb_i64 i = (lb_i64)c->x.first + line * r->x.line + k % r->n * r->x.element;
            const double x = value_of(t, get_part(t, c->x.start, (size_t)(i * t->parts + part)));
            if (k < r->n) {
                mpfr_add_d(sum, sum, x, MPFR_RNDN);
                continue;
            }
            mpfr_set_d(distance, x, MPFR_RNDN);
            mpfr_mul_si(distance, distance, r->n, MPFR_RNDN);
            mpfr_sub(distance, distance, sum, MPFR_RNDN);
            mpfr_fma(total, distance, distance, total, MPFR_RNDN);
        }
    }
    mpfr_set_si(sum, r->n, MPFR_RNDN);
    mpfr_sub_si(sum, sum, r->y.element, MPFR_RNDN);
    mpfr_mul_si(sum, sum, mpfr_sgn(sum) > 0 ? r->n * r->n : 0, MPFR_RNDN);
    mpfr_abs(sum, sum, MPFR_RNDN);
    to_odd(total, mpfr_div(total, total, sum, MPFR_RNDZ));
    if (r->operation == LB_STD)
        to_odd(total, mpfr_sqrt(total, total, MPFR_RNDZ));
    if (to->bits < 64) {
        to_odd(total, mpfr_prec_round(total, 53, MPFR_RNDZ));
    }
    const uint64_t pattern =
        nearest(to, mpfr_nan_p(total) ? (double)NAN : mpfr_get_d(total, MPFR_RNDN));
    mpfr_clears(sum, distance, total, (mpfr_ptr)NULL);
    return pattern;
}

/* The line in two pieces, whose accumulators are merged. */
static uint64_t result_in_pieces(const struct sum_case *c, lb_i64 line, lb_i64 cut)
{
    const struct type *t = type_of_code(c->r.type), *to = type_of_code(c->r.result_type);
    lb_accumulator_f32 narrow[2][3];
    lb_accumulator_f64 wide[2][3];
    for (int piece = 0; piece < 2; piece++) {
        for (int k = 0; k < 3; k++) {
            lb_accumulator_clear_f32(&narrow[piece][k]);
            lb_accumulator_clear_f64(&wide[piece][k]);
        }
        lb_reduction r = c->r;
        r.lines = 1;
        r.n = piece ? r.n - cut : cut;
        const lb_i64 first = (lb_i64)c->x.first + line * r.x.line + piece * cut * r.x.element;
        const char *x = r.n ? c->x.start + first * (lb_i64)size_of(t) : NULL;
        void *a = t->bits == 64 ? (void *)wide[piece] : narrow[piece];
        assert_int_equal(lb_accumulate(&r, x, NULL, a), LB_SUCCESS);
    }
    for (int k = 0; k < 3; k++)
        assert_false(lb_accumulator_merge_f32(&narrow[0][k], &narrow[1][k]) ||
                     lb_accumulator_merge_f64(&wide[0][k], &wide[1][k]));
    _Alignas(8) char result[8];
    const lb_reduction *r = &c->r;
    assert_int_equal(t->bits == 64 ? lb_accumulator_var_f64(wide[0], t->parts, r->operation,
                                                            r->y.element, r->result_type, result)
                                   : lb_accumulator_var_f32(narrow[0], t->parts, r->operation,
                                                            r->y.element, r->result_type, result),
                     LB_SUCCESS);
    return get_part(to, result, 0);
}

static void every_result_is_rounded_once(void **state)
{
    (void)state;
    static const lb_i64 lengths[] = {0, 1, 2, 3, 7, 64, 301};
    static const lb_i64 ddofs[] = {0, 1, 1, 2, -3, -5000000000, INT64_MIN, INT64_MAX};
    struct random source = {28};
    FOR_SUMS (f, "norm", NULL) {
        for (int turn = 0; turn < 200; turn++) {
            lb_reduction r =
                reduction_of(f, 1 + turn % 9, lengths[draw_up_to(&source, LENGTH(lengths) - 1)]);
            r.result_type = turn % 3 ? r.result_type : LB_TYPE_BF16 + turn % 4;
            struct sum_case c = empty_case(r, (enum layout)(turn % LAYOUTS), &source);
            fill_case(&c, LINE_KINDS, &source);
            c.r.operation = one_in(&source, 2) ? LB_VAR : LB_STD;
            c.r.y.element = ddofs[draw_up_to(&source, LENGTH(ddofs) - 1)];
            char *out = first_element(c.out, c.r.result_type);
            assert_int_equal(lb_reduce(&c.r, first_element(c.x, c.r.type), NULL, out), LB_SUCCESS);
            for (lb_i64 line = 0; line < c.r.lines; line++) {
                const uint64_t right = right_result(&c, line);
                const size_t place = (size_t)((lb_i64)c.out.first + line * c.r.out.line);
                assert_int_equal(get_part(type_of_code(c.r.result_type), c.out.start, place),
                                 right);
                assert_int_equal(result_in_pieces(&c, line, c.r.n / 3), right);
            }
            free_case(&c);
        }
    }
}

static double of_three(int operation, double a, double b, double c)
{
    const lb_reduction r = {operation, LB_TYPE_F64, 0, 1, 3, {0, 1}, {0, 1}, {0, 0}};
    double result = 0;
    assert_int_equal(lb_reduce(&r, (double[]){a, b, c}, NULL, &result), LB_SUCCESS);
    return result;
}

static void nothing_is_lost_on_the_way(void **state)
{
    (void)state;
    assert_true(of_three(LB_VAR, 0x1p53 - 1, 0x1p53 - 2, 0x1p53 - 3) == 1);
    assert_true(of_three(LB_STD, -0x1p1023, 0, 0x1p1023) == 0x1p1023);
    assert_true(of_three(LB_STD, 0, 0x1p-1074, 0x1p-1073) == 0x1p-1074);
    assert_true(of_three(LB_VAR, 0.1, 0.1, 0.1) == 0);
}

static void bad_accumulators_give_a_status_or_nan(void **state)
{
    (void)state;
    lb_accumulator_f32 a[2] = {{{0}}};
    float result = 0, tiny = 0x1p-149F;
    assert_int_equal(lb_accumulator_var_f32(a, 1, LB_VAR, 0, LB_TYPE_F32, &result),
                     LB_BAD_ACCUMULATOR);
    lb_accumulator_clear_f32(&a[0]);
    lb_accumulator_clear_f32(&a[1]);
    assert_int_equal(lb_accumulator_var_f32(a, 3, LB_VAR, 0, LB_TYPE_F32, &result), LB_BAD_TYPE);
    assert_int_equal(lb_accumulator_var_f32(a, 1, LB_SUM, 0, LB_TYPE_F32, &result),
                     LB_BAD_OPERATION);
    assert_int_equal(lb_accumulator_add_products_f32(&a[1], 1, &tiny, &tiny), LB_SUCCESS);
    assert_int_equal(lb_accumulator_var_f32(a, 1, LB_VAR, 0, LB_TYPE_F32, &result), LB_SUCCESS);
    assert_true(isnan(result));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_result_is_rounded_once),
                                       cmocka_unit_test(nothing_is_lost_on_the_way),
                                       cmocka_unit_test(bad_accumulators_give_a_status_or_nan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
