/* Variances and standard deviations with any ddof, whole and from merged accumulators. */
#include "helpers/support.h"

#include "hunt/exact_sums.h"

/* The line in two pieces, whose accumulators are merged. */
static uint64_t result_in_pieces(const struct test_case *c, lb_i64 line, lb_i64 cut)
{
    const lb_reduction whole = reduction_of(&c->p), *r = &whole;
    const struct tensor_line x = line_of(c, 0, line);
    const struct type *t = x.t, *to = type_of_code(r->result_type);
    lb_accumulator_f32 narrow[2][3];
    lb_accumulator_f64 wide[2][3];
    for (int piece = 0; piece < 2; piece++) {
        for (int k = 0; k < 3; k++) {
            lb_accumulator_clear_f32(&narrow[piece][k]);
            lb_accumulator_clear_f64(&wide[piece][k]);
        }
        lb_reduction part = whole;
        part.lines = 1;
        part.n = piece ? whole.n - cut : cut;
        void *a = t->bits == 64 ? (void *)wide[piece] : narrow[piece];
        assert_int_equal(
            lb_accumulate(&part, part.n ? x.first + piece * cut * x.step : NULL, NULL, a),
            LB_SUCCESS);
    }
    for (int k = 0; k < 3; k++)
        assert_false(lb_accumulator_merge_f32(&narrow[0][k], &narrow[1][k]) ||
                     lb_accumulator_merge_f64(&wide[0][k], &wide[1][k]));
    _Alignas(8) char result[8];
    assert_int_equal(t->bits == 64 ? lb_accumulator_var_f64(wide[0], t->parts, r->operation,
                                                            r->y.element, r->result_type, result)
                                   : lb_accumulator_var_f32(narrow[0], t->parts, r->operation,
                                                            r->y.element, r->result_type, result),
                     LB_SUCCESS);
    return get_part(to, result, 0);
}

static void expect_right(void *context, const struct test_case *c, const struct sum_verdict *v)
{
    (void)context;
    assert_true(v->keeps_promise);
    assert_int_equal(result_in_pieces(c, v->line, c->p.size[0] / 3), v->result);
}

static void every_result_is_rounded_once(void **state)
{
    (void)state;
    static const lb_i64 lengths[] = {0, 1, 2, 3, 7, 64, 301};
    static const lb_i64 ddofs[] = {0, 1, 1, 2, -3, -5000000000, INT64_MIN, INT64_MAX};
    struct random source = {28};
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        for (int turn = 0; is_variance(f->operation) && turn < 100; turn++) {
            struct test_case c =
                bare_case(f, 1 + turn % 9, &lengths[draw_up_to(&source, LENGTH(lengths) - 1)]);
            c.p.operand[1].type = turn % 3 ? c.p.operand[1].type : LB_TYPE_BF16 + turn % 4;
            c.p.attribute[0].integer = ddofs[draw_up_to(&source, LENGTH(ddofs) - 1)];
            c = laid_out(c, (enum layout)(turn % LAYOUTS), &source);
            fill_lines(&c, LINE_KINDS, &source);
            compute_on_host(&c);
            judge_case(&c, expect_right, NULL);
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
