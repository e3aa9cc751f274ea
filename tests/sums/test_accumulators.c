/* The accumulators: any split gives the same bytes, whose layout is fixed and checked. */
#include "helpers/support.h"

#include <float.h>

#include "cases/drawing.h"
#include "sums/problem.h"

enum { AT_SEEN = 6, AT_TERMS = 8, AT_DIGITS = 16 };

/* The accumulators of one line, in either precision. */
typedef union {
    lb_accumulator_f32 f32[2];
    lb_accumulator_f64 f64[2];
} partial;

#define IN_PRECISION(call, wide, part, a, ...)                         \
    ((wide) ? lb_accumulator_##call##_f64(&(a).f64[part], __VA_ARGS__) \
            : lb_accumulator_##call##_f32(&(a).f32[part], __VA_ARGS__))

static partial piece_of(const struct test_case *c, lb_i64 first, lb_i64 end)
{
    const struct type *t = c->f->in;
    partial a;
    memset(&a, 0, sizeof a);
    for (int part = 0; part < 2; part++)
        t->bits == 64 ? lb_accumulator_clear_f64(&a.f64[part])
                      : lb_accumulator_clear_f32(&a.f32[part]);
    lb_reduction r = reduction_of(&c->p);
    r.lines = 1;
    r.n = end - first;
    const struct tensor_line x = line_of(c, 0, 0), y = line_of(c, reads_y(r.operation), 0);
    const lb_i64 skipped = r.n ? first : 0;
    assert_int_equal(lb_accumulate(&r, x.first + skipped * x.step, y.first + skipped * y.step, &a),
                     LB_SUCCESS);
    return a;
}

// NOLINTNEXTLINE(misc-no-recursion): the pieces merge in a random tree
static partial in_pieces(const struct test_case *c, lb_i64 first, lb_i64 end, struct random *r)
{
    if (one_in(r, 2) || end - first < 2)
        return piece_of(c, first, end);
    lb_i64 middle = first + (lb_i64)draw_up_to(r, (uint64_t)(end - first));
    partial a = in_pieces(c, middle, end, r), b = in_pieces(c, first, middle, r);
    for (int part = 0; part < 2; part++)
        assert_int_equal(c->f->in->bits == 64
                             ? lb_accumulator_merge_f64(&a.f64[part], &b.f64[part])
                             : lb_accumulator_merge_f32(&a.f32[part], &b.f32[part]),
                         LB_SUCCESS);
    return a;
}

static void expect_direct_result(const struct test_case *c, const partial *a)
{
    const struct tensor_line out = line_of(c, 1 + reads_y(c->p.operation), 0);
    const struct type *t = out.t;
    int type = part_type(out_of(&c->p)->type);
    for (int part = 0; part < t->parts; part++) {
        _Alignas(8) char result[8];
        assert_int_equal(
            IN_PRECISION(result, c->f->in->bits == 64, part, *a, c->p.operation, type, result),
            LB_SUCCESS);
        assert_int_equal(get_part(t, result, 0), get_bits(out, 0, part));
    }
}

TEST(any_split_gives_the_same_bytes_and_the_direct_result)
{
    struct random r = {1};
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        for (uint64_t seed = 0; f->operation <= LB_DOTC && seed < 40; seed++) {
            struct test_case c = drawn_case(f, seed);
            compute_on_host(&c);
            partial whole = piece_of(&c, 0, c.p.size[0]);
            expect_direct_result(&c, &whole);
            FOR_BACKENDS
            {
                partial merged = in_pieces(&c, 0, c.p.size[0], &r);
                assert_memory_equal(&merged, &whole, sizeof whole);
            }
            free_case(&c);
        }
    }
}

/* Equal terms with every bit set fill a level or a bin to the brim. Tiny pairs choose the bins. */
TEST(the_fullest_runs_lose_nothing)
{
    enum { N = 8192 };
    static double x[N];
    FOR_BACKENDS
    {
        for (int trial = 0; trial < 128; trial++) {
            double term = ldexp(trial % 2 ? DBL_MAX : -DBL_MAX, trial / 4 - 1000), sum = 0;
            double tiny = trial & 2 ? 0x1p-1074 : 0;
            for (int i = 0; i < N; i++)
                x[i] = i % 512 > 1 ? term : i % 2 ? tiny : -tiny;
            lb_accumulator_f64 a;
            lb_accumulator_clear_f64(&a);
            assert_int_equal(lb_accumulator_add_f64(&a, N, x), LB_SUCCESS);
            assert_int_equal(lb_accumulator_round_f64(&a, &sum), LB_SUCCESS);
            assert_true(sum == term * (N - N / 256.0));
        }
    }
}

/* Users have stored these, so they must always be read. Each holds 3 terms. */
TEST(version_1_has_the_documented_bytes)
{
    lb_accumulator_f32 stored = {"lbac\1\40\1\0\3"}, single;
    stored.bytes[AT_DIGITS + 39] = 0x80; /* 2^-320 2^319 */
    stored.bytes[AT_DIGITS + 40] = 7;
    lb_accumulator_clear_f32(&single);
    assert_int_equal(lb_accumulator_add_f32(&single, 3, (float[]){1, 2.5F, 4}), LB_SUCCESS);
    assert_memory_equal(&single, &stored, sizeof stored);
    float sum = 0;
    assert_int_equal(lb_accumulator_round_f32(&stored, &sum), LB_SUCCESS);
    assert_true(sum == 7.5F);

    lb_accumulator_f64 negative = {"lbac\1\100\1\0\3"}, wide;
    memset(negative.bytes + AT_DIGITS + 2176 / 8, 0xff, sizeof wide - AT_DIGITS - 2176 / 8);
    lb_accumulator_clear_f64(&wide);
    assert_int_equal(
        lb_accumulator_add_products_f64(&wide, 3, (double[]){2, -3, 1}, (double[]){2, 2, 1}),
        LB_SUCCESS);
    assert_memory_equal(&wide, &negative, sizeof negative);
    double mean = 0;
    assert_int_equal(lb_accumulator_result_f64(&negative, LB_MEAN, LB_TYPE_F64, &mean), LB_SUCCESS);
    assert_true(mean == -1.0 / 3);
}

static void expect_refusal(lb_accumulator_f32 bad)
{
    lb_accumulator_f32 good, before = bad;
    lb_accumulator_clear_f32(&good);
    float x = 1;
    assert_int_equal(lb_accumulator_add_f32(&bad, 1, &x), LB_BAD_ACCUMULATOR);
    assert_int_equal(lb_accumulator_merge_f32(&bad, &good), LB_BAD_ACCUMULATOR);
    assert_int_equal(lb_accumulator_merge_f32(&good, &bad), LB_BAD_ACCUMULATOR);
    assert_int_equal(lb_accumulator_round_f32(&bad, &x), LB_BAD_ACCUMULATOR);
    assert_memory_equal(&bad, &before, sizeof bad);
    assert_true(x == 1);
}

TEST(other_bytes_are_refused)
{
    expect_refusal((lb_accumulator_f32){{0}});
    lb_accumulator_f32 good;
    lb_accumulator_clear_f32(&good);
    assert_int_equal(lb_accumulator_add_f32(&good, 1, &(float){3}), LB_SUCCESS);
    static const unsigned char changes[][2] = {
        {0, 'L'},     {4, 0},        {4, 2}, {5, 64},       {AT_SEEN, 0},
        {AT_SEEN, 3}, {AT_SEEN, 17}, {7, 1}, {AT_TERMS, 0}, {AT_DIGITS - 1, 0x80},
        {88, 1},      {95, 0x80}};
    for (size_t k = 0; k < LENGTH(changes); k++) {
        lb_accumulator_f32 bad = good;
        bad.bytes[changes[k][0]] = changes[k][1];
        expect_refusal(bad);
    }
    assert_int_equal(lb_accumulator_merge_f32(&good, NULL), LB_BAD_ACCUMULATOR);
    assert_int_equal(lb_accumulator_add_f32(&good, 1, NULL), LB_BAD_X);
}

TEST(it_holds_its_stated_number_of_the_largest_terms)
{
    lb_accumulator_f64 a;
    const double largest = DBL_MAX;
    lb_accumulator_clear_f64(&a);
    for (int bit = 0; bit < 63; bit++) {
        assert_int_equal(lb_accumulator_merge_f64(&a, &a), LB_SUCCESS);
        assert_int_equal(lb_accumulator_add_products_f64(&a, 1, &largest, &(double){-largest}),
                         LB_SUCCESS);
    }
    const lb_accumulator_f64 full = a;
    assert_memory_equal(a.bytes + AT_TERMS, "\xff\xff\xff\xff\xff\xff\xff\x7f", 8);
    assert_int_equal(lb_accumulator_add_f64(&a, 1, &largest), LB_FULL_ACCUMULATOR);
    assert_int_equal(lb_accumulator_merge_f64(&a, &a), LB_FULL_ACCUMULATOR);
    assert_memory_equal(&a, &full, sizeof a);
    double sum = 0;
    assert_int_equal(lb_accumulator_round_f64(&a, &sum), LB_SUCCESS);
    assert_true(sum == -(double)INFINITY);

    lb_accumulator_clear_f64(&a);
    assert_int_equal(lb_accumulator_add_f64(&a, 3, (double[]){largest, 0, 0}), LB_SUCCESS);
    for (int bit = 0; bit < 61; bit++)
        assert_int_equal(lb_accumulator_merge_f64(&a, &a), LB_SUCCESS);
    assert_int_equal(lb_accumulator_result_f64(&a, LB_MEAN, LB_TYPE_F64, &sum), LB_SUCCESS);
    assert_true(sum == largest / 3);
}

RUN_TESTS(cmocka_unit_test(any_split_gives_the_same_bytes_and_the_direct_result),
          cmocka_unit_test(the_fullest_runs_lose_nothing),
          cmocka_unit_test(version_1_has_the_documented_bytes),
          cmocka_unit_test(other_bytes_are_refused),
          cmocka_unit_test(it_holds_its_stated_number_of_the_largest_terms))
