/* The sums on the CPU: exact results, whatever the length, order, layout, back end and threads. */
#include "helpers/support.h"

#include <float.h>

#include "cases/drawing.h"
#include "hunt/exact_sums.h"

#define FOR_LAYOUTS(layout) for (enum layout layout = 0; (layout) < LAYOUTS; (layout)++)

static void expect_promise(void *context, const struct test_case *c, const struct sum_verdict *v)
{
    const struct function *f = c->f;
    (void)context;
    if (!v->keeps_promise)
        fail_msg("%s %s: a %s line of %lld is %g ulp off (%s)", f->name, f->type,
                 line_kind_name(f->operation, c->kinds[v->line]), (long long)c->p.size[0],
                 v->of.ulp, fault_names[v->of.fault]);
}

/* Runs the case on each back end, which must all give the same bytes, and returns their hash. */
static uint64_t run_everywhere(const struct test_case *c)
{
    const struct function *f = c->f;
    uint64_t hash = 0;
    FOR_BACKENDS
    {
        memset(out_of(&c->p)->data, 0xff, c->bytes[1 + reads_y(f->operation)]);
        compute_on_host(c);
        if (backend && hash_of_results(c) != hash)
            fail_msg("%s %s of %lld has other bits on %s", f->name, f->type,
                     (long long)c->p.size[0], lb_backend());
        hash = hash_of_results(c);
    }
    return hash;
}

static struct test_case case_of(const struct function *f, lb_i64 lines, lb_i64 n,
                                enum layout layout, enum line_kind kind, struct random *r)
{
    struct test_case c = laid_out(bare_case(f, lines, &n), layout, r);
    fill_lines(&c, kind, r);
    return c;
}

static struct tensor_line results_of(const struct test_case *c, lb_i64 line)
{
    return line_of(c, 1 + reads_y(c->p.operation), line);
}

static void check_shape(const struct function *f, lb_i64 lines, lb_i64 n, enum layout layout,
                        enum line_kind kind, struct random *r)
{
    struct test_case c = case_of(f, lines, n, layout, kind, r);
    run_everywhere(&c);
    judge_case(&c, expect_promise, NULL);
    free_case(&c);
}

TEST(every_short_length_is_exact)
{
    struct random r = {1};
    FOR_ENTRIES (f, A_SUM, NULL, NULL)
        for (lb_i64 n = 0; n <= 70; n++)
            check_shape(f, 9, n, (enum layout)(n % LAYOUTS), LINE_KINDS, &r);
}

/* Every vector, buffer, tile, panel and bin in src/sums ends at a power of two. */
TEST(lengths_around_every_block_boundary_are_exact)
{
    struct random r = {2};
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        bool is_slow = f->operation > LB_DOTC; /* for MPFR */
        for (lb_i64 edge = 128; edge <= (is_slow ? 2048 : 16384); edge *= 2) {
            for (lb_i64 n = edge - 1; n <= edge + 1; n++) {
                check_shape(f, is_slow ? 1 : 2, n, AS_ROWS, LINE_KINDS, &r);
                check_shape(f, 2, n, n % 2 ? SCATTERED : AS_COLUMNS, BROKEN_TIE_LINE, &r);
            }
        }
        for (lb_i64 edge = 4; edge <= 256; edge *= 2)
            for (lb_i64 lines = edge - 1; lines <= edge + 1; lines++)
                check_shape(f, lines, is_slow || lines % 2 ? 5 : 33, (enum layout)(lines % LAYOUTS),
                            LINE_KINDS, &r);
    }
}

static void expect_same_results(const struct test_case *a, const struct test_case *b)
{
    for (lb_i64 line = 0; line < a->p.count; line++)
        for (int part = 0; part < results_of(a, line).t->parts; part++)
            assert_int_equal(get_bits(results_of(a, line), 0, part),
                             get_bits(results_of(b, line), 0, part));
}

static struct test_case shuffled(const struct test_case *c, enum layout layout, struct random *r)
{
    struct test_case copy = laid_out(*c, layout, r);
    copy.kinds = NULL;
    struct element *line = allocate((size_t)c->p.size[0] + 1, sizeof *line);
    for (lb_i64 k = 0; k < c->p.count; k++) {
        get_line(c, k, line);
        shuffle_line(line, c->p.size[0], r);
        put_line(&copy, k, line);
    }
    free(line);
    return copy;
}

TEST(order_and_strides_change_no_bit)
{
    struct random r = {3};
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        for (uint64_t seed = 1000; !keeps_length(f->operation) && seed < 1012; seed++) {
            struct test_case c = drawn_case(f, seed);
            run_everywhere(&c);
            FOR_LAYOUTS (layout) {
                struct test_case other = shuffled(&c, layout, &r);
                run_everywhere(&other);
                expect_same_results(&c, &other);
                free_case(&other);
            }
            free_case(&c);
        }
    }
}

/* The shapes are large enough to be shared by lines and by elements, in either step. */
TEST(threads_change_no_bit)
{
    static const struct {
        const char *name, *type;
        lb_i64 lines, n;
        enum layout layout;
        enum line_kind kind;
    } trials[] = {{"sum", "f64", 1, 1700001, AS_ROWS, ORDINARY_LINE},
                  {"mean", "f32", 1, 900001, SCATTERED, BROKEN_TIE_LINE},
                  {"dotc", "cf64", 3, 270001, AS_COLUMNS, LINE_KINDS},
                  {"norm", "f64", 40001, 41, AS_ROWS, LINE_KINDS},
                  {"sum", "cf64", 2001, 401, AS_COLUMNS, LINE_KINDS},
                  {"cumsum", "f32", 601, 701, AS_COLUMNS, LINE_KINDS},
                  {"log_softmax", "f32", 401, 1101, AS_ROWS, LINE_KINDS}};
    struct random r = {4};
    for (size_t k = 0; k < LENGTH(trials); k++) {
        const struct function *f = find_entry(trials[k].name, trials[k].type);
        struct test_case c =
            case_of(f, trials[k].lines, trials[k].n, trials[k].layout, trials[k].kind, &r);
        lb_set_threads(1);
        uint64_t alone = run_everywhere(&c);
        for (int threads = 2; threads <= 7; threads += 5) {
            lb_set_threads(threads);
            assert_int_equal(run_everywhere(&c), alone);
        }
        if (c.p.count == 1)
            judge_case(&c, expect_promise, NULL);
        free_case(&c);
    }
    lb_set_threads(1);
}

#define assert_bits(found, expected)                              \
    assert_int_equal((double_pun){.value = (double)(found)}.bits, \
                     (double_pun){.value = expected}.bits)

TEST(the_documented_results)
{
    const double inf = (double)INFINITY, nan = (double)NAN;
    FOR_BACKENDS
    {
        assert_bits(lb_sum_f64(3, (double[]){DBL_MAX, DBL_MAX, -DBL_MAX}), DBL_MAX);
        assert_bits(lb_sum_f64(2, (double[]){1, 0x1p-53}), 1);
        assert_bits(lb_sum_f64(3, (double[]){1, 0x1p-53, 0x1p-1074}), 1 + 0x1p-52);
        assert_bits(lb_mean_f64(2, (double[]){DBL_MAX, DBL_MAX}), DBL_MAX);
        assert_bits(lb_norm_f64(2, (double[]){0x3p1021, 0x4p1021}), 0x5p1021);
        assert_bits(lb_norm_f32(2, (float[]){0x3p-149F, 0x4p-149F}), 0x5p-149);
        assert_bits(lb_dot_f64(3, (double[]){1e300, 1, -1e300}, (double[]){1e300, 1, 1e300}), 1);
        assert_bits(lb_sum_f64(2, (double[]){-0.0, -0.0}), -0.0);
        assert_bits(lb_sum_f64(3, (double[]){-1, 1, -0.0}), 0.0);
        assert_bits(lb_sum_f64(3, (double[]){-DBL_MAX, -DBL_MAX, inf}), inf);
        assert_bits(lb_sum_f64(2, (double[]){inf, -inf}), nan);
        assert_bits(lb_sum_f32(0, NULL), 0.0);
        assert_bits(lb_mean_f32(0, NULL), nan);
        assert_bits(lb_logsumexp_f32(0, NULL), -inf);

        double masked[] = {-inf, -inf}, out[2];
        assert_int_equal(lb_softmax_f64(2, masked, out), LB_SUCCESS);
        assert_bits(out[1], 0.0);
        assert_int_equal(lb_log_softmax_f64(2, masked, out), LB_SUCCESS);
        assert_bits(out[1], -inf);
        assert_bits(lb_logsumexp_f64(2, masked), -inf);
    }
}

TEST(the_named_calls_find_their_lines)
{
    const float a[] = {1, 2, 3, NAN, 4, 5, 6, NAN}, b[] = {1, 10, 100, 2, 20, 200};
    float out[4] = {0};
    assert_int_equal(lb_sum_f32_rows(2, 3, a, 4, out), LB_SUCCESS);
    assert_memory_equal(out, ((float[]){6, 15, 0, 0}), sizeof out);
    assert_int_equal(lb_mean_f32_columns(2, 3, a, 4, out), LB_SUCCESS);
    assert_memory_equal(out, ((float[]){2.5F, 3.5F, 4.5F, 0}), sizeof out);
    assert_int_equal(lb_dot_f32_columns(2, 3, a, 4, b, 3, out), LB_SUCCESS);
    assert_memory_equal(out, ((float[]){9, 120, 1500, 0}), sizeof out);
    assert_int_equal(lb_dot_f32_rows(2, 3, a, 4, b, 0, out), LB_SUCCESS);
    assert_memory_equal(out, ((float[]){321, 654, 1500, 0}), sizeof out);
    assert_int_equal(lb_softmax_f32_rows(2, 1, a, 4, out, 3), LB_SUCCESS);
    assert_memory_equal(out, ((float[]){1, 654, 1500, 1}), sizeof out);

    lb_cf64 z = lb_dotc_cf64(1, &(lb_cf64){1, 2}, &(lb_cf64){3, 4});
    assert_true(z.re == 11 && z.im == -2);
    lb_f16 ones[6001];
    for (size_t i = 0; i < LENGTH(ones); i++)
        ones[i] = lb_f16_from_f32(1);
    assert_bits(lb_f32_from_f16(lb_sum_f16(LENGTH(ones), ones)), 6000);
    assert_bits(lb_sum_f16_to_f32(LENGTH(ones), ones), 6001);
}

TEST(softmax_may_be_in_place)
{
    struct random r = {5};
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        const bool is_in_place = keeps_length(f->operation) && adds_exponentials(f->operation);
        for (lb_i64 n = 3; is_in_place && n < 9000; n *= 7) {
            struct test_case c = case_of(f, 5, n, (enum layout)(n / 7 % 2), LINE_KINDS, &r);
            run_everywhere(&c);
            lb_reduction in_place = reduction_of(&c.p);
            in_place.out = in_place.x;
            char *x = start_of(&c.p.operand[0], 0);
            assert_int_equal(lb_reduce(&in_place, x, NULL, x), LB_SUCCESS);
            for (lb_i64 i = 0; i < 5 * n; i++)
                assert_int_equal(get_bits(line_of(&c, 0, i / n), i % n, 0),
                                 get_bits(results_of(&c, i / n), i % n, 0));
            free_case(&c);
        }
    }
}

TEST(a_bad_argument_is_named_and_nothing_is_written)
{
    const float x[4] = {0};
    float out[4] = {7, 7, 7, 7};
    const lb_reduction good = {LB_DOT, LB_TYPE_F32, 0, 2, 2, {2, 1}, {2, 1}, {1, 1}};
#define REFUSED(status, ...)                                  \
    do {                                                      \
        lb_reduction r = good;                                \
        __VA_ARGS__;                                          \
        assert_int_equal(lb_reduce(&r, x, x, out), (status)); \
    } while (0)
    REFUSED(LB_BAD_OPERATION, r.operation = 0);
    REFUSED(LB_BAD_OPERATION, r.operation = LB_STD + 1);
    REFUSED(LB_BAD_TYPE, r.type = 0);
    REFUSED(LB_BAD_TYPE, r.operation = LB_SOFTMAX, r.type = LB_TYPE_CF32);
    REFUSED(LB_BAD_RESULT_TYPE, r.result_type = LB_TYPE_CF32);
    REFUSED(LB_BAD_RESULT_TYPE, r.operation = LB_LOGSUMEXP, r.result_type = LB_TYPE_F64);
    REFUSED(LB_BAD_LINES, r.lines = -1);
    REFUSED(LB_BAD_N, r.n = -1);
    REFUSED(LB_BAD_OUT, r.out.line = 0);
    assert_int_equal(lb_reduce(NULL, x, x, out), LB_BAD_OPERATION);
    assert_int_equal(lb_reduce(&good, NULL, x, out), LB_BAD_X);
    assert_int_equal(lb_reduce(&good, x, NULL, out), LB_BAD_Y);
    assert_int_equal(lb_reduce(&good, x, x, NULL), LB_BAD_OUT);
    assert_int_equal(lb_sum_f32_rows(2, 2, x, 1, out), LB_BAD_LEADING_DIMENSION);
    assert_true(isnan(lb_sum_f32(1, NULL)));
    lb_accumulator_f32 total;
    lb_accumulator_clear_f32(&total);
    const lb_reduction prefixes = {LB_CUMSUM, LB_TYPE_F32, .lines = 1, .n = 2, .x = {0, 1}};
    assert_int_equal(lb_accumulate(&prefixes, x, NULL, &total), LB_BAD_OPERATION);
    assert_int_equal(lb_reduce(&prefixes, x, NULL, out), LB_BAD_OUT);
    assert_memory_equal(out, ((float[]){7, 7, 7, 7}), sizeof out);
}

static void count_broken(void *count, const struct test_case *c, const struct sum_verdict *v)
{
    *(int *)count += !v->keeps_promise && c;
}

TEST(the_judge_catches_a_wrong_result)
{
    struct random r = {6};
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        bool is_rounded = !adds_exponentials(f->operation);
        bool has_ties = is_rounded && !is_variance(f->operation);
        struct test_case c = case_of(f, 1, 40, AS_ROWS, has_ties ? TIE_LINE : ORDINARY_LINE, &r);
        run_everywhere(&c);
        const struct tensor_line out = results_of(&c, 0);
        set_bits(out, 0, 0, get_bits(out, 0, 0) ^ (is_rounded ? 1 : 32));
        int broken = 0;
        judge_case(&c, count_broken, &broken);
        assert_int_equal(broken, 1);
        free_case(&c);
    }
}

RUN_TESTS(cmocka_unit_test(every_short_length_is_exact),
          cmocka_unit_test(lengths_around_every_block_boundary_are_exact),
          cmocka_unit_test(order_and_strides_change_no_bit),
          cmocka_unit_test(threads_change_no_bit), cmocka_unit_test(the_documented_results),
          cmocka_unit_test(the_named_calls_find_their_lines),
          cmocka_unit_test(softmax_may_be_in_place),
          cmocka_unit_test(a_bad_argument_is_named_and_nothing_is_written),
          cmocka_unit_test(the_judge_catches_a_wrong_result))
