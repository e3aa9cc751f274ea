/* Which lines the first step leaves to the second. No result shows that, so this program has its
   own copy of the first step, in scalar lanes. */
#define LB_BITS 64
#include "lanes/scalar.h"

#include "sums/decide.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "numbers/random.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

enum { N = 4096 };
static double x[N];

static bool needs_second_step(int operation, lb_i64 n, double *result)
{
    const lb_reduction r = {operation, LB_TYPE_F64, 0, 1, n, {0, 1}, {0, 1}, {1, 0}};
    struct task t = task_of(&r, x, x, result);
    struct estimates e, more;
    clear_estimates(&t, &e);
    clear_estimates(&t, &more);
    estimate(&t, &more);
    merge_estimates(&t, &e, &more);
    int undecided[1];
    bool is_left = decide(&t, &e, undecided);
    assert_int_equal(lb_reduce(&r, x, x, result), LB_SUCCESS);
    return is_left;
}

TEST(ordinary_data_ends_at_the_first_step)
{
    struct random r = {1};
    double result = 0;
    for (int trial = 0; trial < 400; trial++) {
        for (int i = 0; i < N; i++)
            x[i] = draw_real(&r, -1, 1) / draw_real(&r, 1, 100);
        assert_false(needs_second_step(LB_SUM + trial % 4, N, &result));
    }
}

TEST(so_does_a_short_exact_tie)
{
    double result = 0;
    x[0] = 1 + 0x1p-52;
    x[1] = 0x1p-53;
    assert_false(needs_second_step(LB_SUM, 2, &result));
    assert_true(result == 1 + 0x1p-51);
}

TEST(a_broken_tie_or_a_deep_cancellation_reaches_the_second)
{
    static const double tie[] = {1, 0x1p-53, 0x1p-1074}, pairs[] = {1e300, 1, 1e-300, -1e300, -1};
    double result = 0;
    for (lb_i64 n = 8; n <= N; n *= 8) {
        memcpy(memset(x, 0, sizeof x), tie, sizeof tie);
        assert_true(needs_second_step(LB_SUM, n, &result));
        assert_true(result == 1 + 0x1p-52);
        memcpy(x, pairs, sizeof pairs);
        assert_true(needs_second_step(LB_SUM, n, &result));
        assert_true(result == 1e-300);
    }
}

TEST(a_nan_or_an_infinity_ends_at_the_first_step_and_an_overflow_does_not)
{
    double result = 0;
    for (lb_i64 n = 8; n <= N; n *= 8) {
        memset(x, 0, sizeof x);
        x[0] = x[1] = 0x1p1023;
        x[n - 1] = -0x1p1023;
        assert_true(needs_second_step(LB_SUM, n, &result) && result == 0x1p1023);
        x[n - 1] = -INF;
        assert_true(!needs_second_step(LB_SUM, n, &result) && result == -INF);
        x[2] = QUIET_NAN;
        assert_true(!needs_second_step(LB_NORM, n, &result) && is_nan(result));
    }
}

TEST(the_careful_way_decides_columns_that_cancel_exactly)
{
    enum { LINES = 8, HALF = N / 2 };
    struct random random = {2};
    for (int i = 0; i < HALF; i++) {
        x[i] = draw_real(&random, -1, 1);
        x[HALF + i] = -x[i];
    }
    const lb_reduction r = {LB_SUM, LB_TYPE_F64, 0, LINES, N / LINES, {1, LINES}, {0, 0}, {1, 0}};
    double sums[LINES];
    const struct task t = task_of(&r, x, x, sums);
    struct estimates e;
    int undecided[LINES];
    clear_estimates(&t, &e);
    estimate(&t, &e);
    assert_int_equal(decide(&t, &e, undecided), LINES);
    clear_estimates(&t, &e);
    estimate_carefully(&t, &e);
    assert_int_equal(decide(&t, &e, undecided), 0);
    assert_memory_equal(sums, (double[LINES]){0}, sizeof sums);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_data_ends_at_the_first_step),
        cmocka_unit_test(so_does_a_short_exact_tie),
        cmocka_unit_test(a_broken_tie_or_a_deep_cancellation_reaches_the_second),
        cmocka_unit_test(a_nan_or_an_infinity_ends_at_the_first_step_and_an_overflow_does_not),
        cmocka_unit_test(the_careful_way_decides_columns_that_cancel_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
