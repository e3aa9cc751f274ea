/* Every way of passing a matrix gives the specification's factor, and touches nothing else. */
#include "helpers/systems.h"

#include "helpers/product_cases.h"
#include "helpers/small_stack.h"
#include "helpers/unusual_mode.h"

static struct random source = {16};

static lb_status specify_factors(const struct product_case *p)
{
    lb_status status = LB_SUCCESS;
    number *l = allocate((size_t)(p->n * (p->n + 1) + 1), sizeof(number)), *x = l + p->n * p->n;
    for (int64_t member = 0; member < p->count; member++) {
        int64_t *minor = IN_HOST_MEMORY(int64_t, b) + member;
        *minor = 0;
        for (int64_t i = 0; i < p->n; i++) {
            for (int64_t j = 0; j <= i; j++)
                x[j] = get_number(p->t, p->c.start, l_index(p, member, i, j));
            if (!factor_row(p->t, l, p->n, i, x) && !*minor) {
                *minor = i + 1;
                status = LB_NOT_POSITIVE_DEFINITE;
            }
            for (int64_t j = 0; j <= i; j++)
                put_number(p->t, p->c.start, l_index(p, member, i, j), x[j]);
        }
    }
    free(l);
    return status;
}

/* On every back end, with each of so many thread counts from 1 up. */
static void expect_factored(const struct type *t, int64_t n, int64_t count, int variant,
                            int threads)
{
    struct product_case given = new_factor(t, n, count, variant, &source), expected = given,
                        p = given;
    expected.b = copy_of_array(given.b);
    expected.c = copy_of_array(given.c);
    lb_status status = specify_factors(&expected);
    assert_int_equal(status, n && count && variant >= 4 ? LB_NOT_POSITIVE_DEFINITE : LB_SUCCESS);
    FOR_BACKENDS
    {
        for (int allowed = 1; allowed <= threads; allowed++) {
            lb_set_threads(allowed);
            p.b = copy_of_array(given.b);
            p.c = copy_of_array(given.c);
            assert_int_equal(run_on_host(&p), status);
            assert_memory_equal(p.b.start, expected.b.start, p.b.size);
            if (memcmp(p.c.start, expected.c.start, p.c.size) != 0)
                fail_msg("%s on %s, %d threads: n %ld, %ld members, variant %d", t->name,
                         lb_backend(), allowed, (long)n, (long)count, variant);
            free(p.b.start);
            free(p.c.start);
        }
    }
    lb_set_threads(1);
    free(expected.b.start);
    free(expected.c.start);
    free_product(&given);
}

TEST(small_matrices_and_batches)
{
    for (int k = 0; k < 4; k++)
        for (int n = 0; n <= 35; n++)
            for (int variant = 0; variant < 8; variant++)
                expect_factored(solve_types[k], n, (n + variant) % 5, variant, 1);
}

TEST(around_each_panel)
{
    static const int orders[] = {63, 64, 65, 127, 128, 129, 133, 161, 255, 256, 257};
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < (int)LENGTH(orders); i++)
            for (int variant = (i + k) % 3; variant < 8; variant += 3)
                expect_factored(solve_types[k], orders[i], 1, variant, 1);
}

TEST(threads_share_rows_or_members)
{
    for (int k = 0; k < 4; k++)
        expect_factored(solve_types[k], 20, 300, 4 + k, 3);
    expect_factored(&type_f32, 700, 1, 0, 3);
    expect_factored(&type_cf64, 520, 1, 1, 2);
}

/* At this order the solve below a block is shared too, and the update has several blocks. */
TEST(each_row_of_a_large_factor_is_a_solve)
{
    enum { N = 1200 };
    for (int variant = 2; variant < 4; variant++) {
        struct product_case p = new_factor(&type_f32, N, 1, variant, &source);
        struct array given = copy_of_array(p.c);
        lb_set_threads(2);
        assert_int_equal(run_on_host(&p), LB_SUCCESS);
        float *l = (float *)p.c.start, x[N];
        for (int64_t i = 0; i < N; i += i < N - 40 ? 13 : 1) {
            for (int64_t j = 0; j < i; j++)
                x[j] = ((float *)given.start)[l_index(&p, 0, i, j)];
            lb_trsv(p.layout, LB_LOWER, LB_CONJ_NO_TRANS, LB_NON_UNIT, i, l + p.c.offset, p.ldc, x,
                    1);
            for (int64_t j = 0; j < i; j++)
                assert_memory_equal(x + j, l + l_index(&p, 0, i, j), sizeof *x);
        }
        lb_set_threads(1);
        free(given.start);
        free_product(&p);
    }
}

TEST(a_known_factor_and_a_known_failure)
{
    double complex a[] = {4, complex_of(2, -2), 99, 11}, factor[] = {2, complex_of(1, -1), 99, 3};
    double b[] = {1, 9, 9, 2, 4, 9, 3, 5, 7};
    int64_t minor = -1;
    assert_int_equal(lb_potrf(LB_ROW_MAJOR, LB_UPPER, 2, a, 2, &minor), LB_SUCCESS);
    assert_true(minor == 0 && a[0] == factor[0] && a[1] == factor[1] && a[2] == factor[2] &&
                a[3] == factor[3]);
    assert_int_equal(lb_potrf(LB_ROW_MAJOR, LB_LOWER, 3, b, 3, &minor), LB_NOT_POSITIVE_DEFINITE);
    assert_true(minor == 2 && b[0] == 1 && b[3] == 2 && b[6] == 3 && isnan(b[4]) && isnan(b[7]) &&
                b[5] == 9);
}

TEST(a_bad_argument_is_named_and_changes_nothing)
{
    float a[] = {4, 4, 4, 4};
    int64_t minors[] = {-1, -1};
    assert_int_equal(lb_potrf(0, LB_LOWER, 1, a, 1, minors), LB_BAD_LAYOUT);
    assert_int_equal(lb_potrf(LB_ROW_MAJOR, 'L', 1, a, 1, minors), LB_BAD_UPLO);
    assert_int_equal(lb_potrf(LB_ROW_MAJOR, LB_LOWER, -1, a, 1, minors), LB_BAD_N);
    assert_int_equal(lb_potrf_f32(LB_ROW_MAJOR, LB_LOWER, 1, NULL, 1, minors), LB_BAD_A);
    assert_int_equal(lb_potrf(LB_ROW_MAJOR, LB_LOWER, 2, a, 1, minors), LB_BAD_LDA);
    assert_int_equal(lb_potrf_batch(LB_ROW_MAJOR, LB_LOWER, 1, a, 1, 0, 2, minors),
                     LB_BAD_STRIDE_A);
    assert_int_equal(lb_potrf_batch(LB_ROW_MAJOR, LB_LOWER, 1, a, 1, 1, -1, minors), LB_BAD_COUNT);
    assert_true(a[0] == 4 && a[1] == 4 && minors[0] == -1 && minors[1] == -1);
}

static void *in_unusual_mode(void *factor)
{
    set_unusual_mode();
    lb_status status = run_on_host(factor);
    return leave_unusual_mode() && status == LB_SUCCESS ? factor : NULL;
}

TEST(on_a_small_stack_and_in_the_callers_unusual_mode)
{
    struct product_case p = new_factor(&type_cf64, 150, 1, 0, &source), expected = p;
    expected.c = copy_of_array(p.c);
    specify_factors(&expected);
    assert_non_null(on_small_stack(in_unusual_mode, &p));
    assert_memory_equal(p.c.start, expected.c.start, p.c.size);
    free(expected.c.start);
    free_product(&p);
}

RUN_TESTS(cmocka_unit_test(small_matrices_and_batches), cmocka_unit_test(around_each_panel),
          cmocka_unit_test(threads_share_rows_or_members),
          cmocka_unit_test(each_row_of_a_large_factor_is_a_solve),
          cmocka_unit_test(a_known_factor_and_a_known_failure),
          cmocka_unit_test(a_bad_argument_is_named_and_changes_nothing),
          cmocka_unit_test(on_a_small_stack_and_in_the_callers_unusual_mode))
