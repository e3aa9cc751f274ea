/* Who allocates, how much, and what happens when that fails. The library's only way to memory is
   aligned_alloc, as test_install.py checks, and this program replaces it. */
#include "cases/hostile.h"

#include "helpers/systems.h"

#include "helpers/product_cases.h"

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
void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc);
void dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info);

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
    FOR_ENTRIES (f, A_SUM, NULL, NULL) {
        struct test_case c =
            laid_out(bare_case(f, 3, &(lb_i64){20000}), SCATTERED, &(struct random){1});
        fill_lines(&c, BROKEN_TIE_LINE, &(struct random){1});
        requested = 0;
        compute_on_host(&c);
        assert_int_equal(requested, 0);
        free_case(&c);
    }
}

TEST(of_the_solves_only_trsm_takes_a_workspace_and_that_is_bounded)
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

static size_t requested_for(struct product_case p)
{
    p.alpha = 1;
    requested = 0;
    assert_int_equal(run_on_host(&p), LB_SUCCESS);
    free_product(&p);
    return requested;
}

/* With no memory, a call says at once what it wants, and never looks at its arrays. */
TEST(the_workspace_of_a_product_or_a_factor_is_bounded)
{
    struct random r = {16};
    for (size_t k = 0; k < LENGTH(product_types); k++) {
        const struct type *t = product_types[k];
        assert_int_equal(requested_for(new_product(
                             GEMV, t, (struct product_shape){300, 1, 300, 2, 1, false}, 0, &r)),
                         0);
        assert_int_equal(requested_for(new_product(
                             GEMM, t, (struct product_shape){4, 300, 300, 1, 1, false}, 0, &r)),
                         0);
        assert_int_equal(requested_for(new_product(
                             GEMM, t, (struct product_shape){16, 16, 16, 9, 1, false}, 0, &r)),
                         0);
        for (enum family family = GEMM; family <= (t->bits == 16 ? GEMM : POTRF); family += POTRF) {
            struct product_case p =
                new_product(GEMM, t, (struct product_shape){1, 1, 1, 1, 1, false}, 0, &r);
            p.family = family;
            p.uplo = LB_LOWER;
            p.alpha = 1;
            p.m = p.n = p.k = p.lda = p.ldb = p.ldc = 1 << 20;
            requested = 0;
            refusing = true;
            assert_int_equal(run_on_host(&p), LB_NO_MEMORY);
            refusing = false;
            assert_in_range(requested, 1, 5 << 19);
            free_product(&p);
        }
    }
}

TEST(without_memory_blas_still_multiplies_and_lapack_says_why_not)
{
    enum { N = 100 };
    static double a[N * N], c[N * N], expected[N * N];
    struct random r = {16};
    for (int i = 0; i < N * N; i++)
        a[i] = draw_real(&r, -1, 1);
    for (int variant = 0; variant < 8; variant++) {
        int layout = LB_ROW_MAJOR + variant % 2, transa = LB_NO_TRANS + variant / 2 % 2,
            transb = LB_NO_TRANS + variant / 4;
        memcpy(c, a, sizeof c);
        memcpy(expected, a, sizeof c);
        lb_gemm(layout, transa, transb, N - 1, N - 2, N - 3, 3, a, N, a, N, 5, expected, N);
        refusing = true;
        assert_int_equal(
            lb_gemm(layout, transa, transb, N - 1, N - 2, N - 3, 3, a, N, a, N, 5, c, N),
            LB_NO_MEMORY);
        int n = N, info = 0;
        dpotrf_("L", &n, c, &n, &info);
        assert_int_equal(info, -1010);
        assert_memory_equal(c, a, sizeof c);
        cblas_dgemm(layout, transa, transb, N - 1, N - 2, N - 3, 3, a, N, a, N, 5, c, N);
        refusing = false;
        assert_memory_equal(c, expected, sizeof c);
    }
}

RUN_TESTS(cmocka_unit_test(the_workspace_of_a_product_or_a_factor_is_bounded),
          cmocka_unit_test(without_memory_blas_still_multiplies_and_lapack_says_why_not),
          cmocka_unit_test(array_calls_allocate_nothing), cmocka_unit_test(sums_allocate_nothing),
          cmocka_unit_test(of_the_solves_only_trsm_takes_a_workspace_and_that_is_bounded),
          cmocka_unit_test(without_memory_trsm_says_so_and_the_blas_name_still_solves))
