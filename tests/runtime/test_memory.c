/* Who allocates, how much, and what happens when that fails. The library's only way to memory is
   aligned_alloc, as test_install.py checks, and this program replaces it. */
#include "helpers/systems.h"

#include "reductions/reducer.h"

static size_t requested;
static bool refusing;

void *aligned_alloc(size_t alignment, size_t size)
{
    void *memory = NULL;
    requested += size;
    return refusing || posix_memalign(&memory, alignment, size) != 0 ? NULL : memory;
}

void cblas_dtrsm(int layout, int side, int uplo, int trans, int diag, int m, int n, double alpha,
                 const double *a, int lda, double *b, int ldb);

TEST(array_calls_allocate_nothing)
{
    FOR_FUNCTIONS (f, NULL, NULL) {
        struct batch b = new_batch(f, 1001);
        requested = 0;
        f->array(1001, b.arrays);
        assert_int_equal(requested, 0);
        free_batch(&b);
    }
}

TEST(sums_allocate_nothing)
{
    FOR_SUMS (f, NULL, NULL) {
        struct reducer reducer = our_reducer(f, NULL);
        struct sum_case c = empty_case(reduction_of(f, 3, 20000), SCATTERED, &(struct random){1});
        fill_case(&c, BROKEN_TIE_LINE, &(struct random){1});
        requested = 0;
        reducer.run(&reducer, &c);
        assert_int_equal(requested, 0);
        free_case(&c);
        free(reducer.name);
    }
}

TEST(only_trsm_takes_a_workspace_and_that_is_bounded)
{
    enum { N = 600 };
    for (size_t k = 0; k < LENGTH(solve_types); k++) {
        struct call c = {TRSV, LB_COL_MAJOR, LB_LEFT, LB_LOWER, LB_NO_TRANS, LB_UNIT, N,
                         N,    N - 1,        1,       .lda = N, .count = 1};
        c.a = allocate((size_t)N * N, sizeof(number));
        c.b = allocate((size_t)N * N, sizeof(number));
        for (; c.routine <= TRSM_BATCH; c.routine++) {
            c.ldb = takes_matrix(&c) ? N : -2;
            requested = 0;
            assert_int_equal(make_call(solve_types[k], c), LB_SUCCESS);
            assert_in_range(requested, takes_matrix(&c), takes_matrix(&c) ? 2 << 20 : 0);
        }
        free(c.a);
        free(c.b);
    }
}

TEST(without_memory_trsm_says_so_and_the_blas_name_still_solves)
{
    enum { N = 40 };
    double a[N * N], given[N * N], b[N * N], expected[N * N];
    struct random r = {14};
    for (int i = 0; i < N * N; i++) {
        a[i] = draw_real(&r, 1, 2);
        given[i] = draw_real(&r, -1, 1);
    }
    for (int variant = 0; variant < 4; variant++) {
        int layout = LB_ROW_MAJOR + variant % 2, side = LB_LEFT + variant / 2;
        memcpy(b, given, sizeof b);
        memcpy(expected, given, sizeof b);
        assert_int_equal(lb_trsm(layout, side, LB_UPPER, LB_TRANS, LB_NON_UNIT, N - 1, N - 7, 3, a,
                                 N, expected, N),
                         LB_SUCCESS);
        refusing = true;
        assert_int_equal(
            lb_trsm(layout, side, LB_UPPER, LB_TRANS, LB_NON_UNIT, N - 1, N - 7, 3, a, N, b, N),
            LB_NO_MEMORY);
        assert_memory_equal(b, given, sizeof b);
        cblas_dtrsm(layout, side, LB_UPPER, LB_TRANS, LB_NON_UNIT, N - 1, N - 7, 3, a, N, b, N);
        refusing = false;
        assert_memory_equal(b, expected, sizeof b);
    }
}

RUN_TESTS(cmocka_unit_test(array_calls_allocate_nothing), cmocka_unit_test(sums_allocate_nothing),
          cmocka_unit_test(only_trsm_takes_a_workspace_and_that_is_bounded),
          cmocka_unit_test(without_memory_trsm_says_so_and_the_blas_name_still_solves))
