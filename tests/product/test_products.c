/* Every way of passing a product gives the specification's bits, and touches nothing else. */
#include "helpers/systems.h"

#include <sys/mman.h>

#include "helpers/product_cases.h"
#include "helpers/small_stack.h"
#include "helpers/unusual_mode.h"

static struct random source = {16};

static number read_entry(const struct type *t, struct array x, int64_t i, int trans)
{
    number z = get_number(t, x.start, i);
    return trans >= LB_CONJ_TRANS ? conj(z) : z;
}

static struct array specified(const struct product_case *p)
{
    const struct type *t = result_of(p->t);
    struct array c = copy_of_array(p->c);
    number *a = allocate((size_t)((p->m + p->n) * p->k + 1), sizeof(number)), *b = a + p->m * p->k;
    for (int64_t member = 0; member < p->count; member++) {
        for (int64_t e = 0; e < p->m * p->k; e++)
            a[e] = read_entry(p->t, p->a, a_index(p, member, e / p->k, e % p->k), p->transa);
        for (int64_t e = 0; e < p->n * p->k; e++)
            b[e] = read_entry(p->t, p->b, b_index(p, member, e % p->k, e / p->k), p->transb);
        for (int64_t e = 0; e < p->m * p->n; e++) {
            int64_t i = e / p->n, j = e % p->n, at = c_index(p, member, i, j);
            put_number(t, c.start, at,
                       entry_of_product(t, rounded_to(t, p->alpha), a + i * p->k, b + j * p->k,
                                        p->k, rounded_to(t, p->beta), get_number(t, c.start, at)));
        }
    }
    free(a);
    return c;
}

/* On every back end, with each of so many thread counts from 1 up. */
static void expect_specified(struct product_case p, int threads)
{
    struct array given = copy_of_array(p.c), expected = specified(&p);
    FOR_BACKENDS
    {
        for (int count = 1; count <= threads; count++) {
            lb_set_threads(count);
            memcpy(p.c.start, given.start, given.size);
            assert_int_equal(run_on_host(&p), LB_SUCCESS);
            if (memcmp(p.c.start, expected.start, given.size) != 0)
                fail_msg("family %d, %s on %s, %d threads: options %d %d %d, %ld by %ld by %ld, "
                         "%ld members, alpha %g, beta %g",
                         p.family, p.t->name, lb_backend(), count, p.layout, p.transa, p.transb,
                         (long)p.m, (long)p.n, (long)p.k, (long)p.count, creal(p.alpha),
                         creal(p.beta));
        }
    }
    lb_set_threads(1);
    free(given.start);
    free(expected.start);
    free_product(&p);
}

/* A step through the variants starts at a place that changes from one call to the next. */
static void expect_in_variants(enum family family, struct product_shape s, int threads)
{
    for (size_t k = 0; k < LENGTH(product_types); k++)
        for (int variant = (int)draw_up_to(&source, (uint64_t)s.step - 1);
             variant < PRODUCT_VARIANTS; variant += s.step)
            expect_specified(new_product(family, product_types[k], s, variant, &source), threads);
}

TEST(every_option)
{
    static const struct product_shape shapes[] = {{1, 1, 1, 1, 1, false},
                                                  {3, 37, 130, 1, 1, false},
                                                  {21, 2, 9, 3, 1, false},
                                                  {13, 35, 19, 2, 1, false},
                                                  {70, 9, 5, 1, 1, false}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        expect_in_variants(GEMM, shapes[i], 1);
        expect_in_variants(GEMV, shapes[i], 1);
    }
}

TEST(sizes_of_zero)
{
    for (int i = 0; i < 15; i++) {
        struct product_shape s = {i & 1 ? 11 : 0, i & 2 ? 12 : 0, i & 4 ? 3 : 0, i & 8 ? 2 : 0, 3,
                                  false};
        expect_in_variants(GEMM, s, 1);
        expect_in_variants(GEMV, s, 1);
    }
}

/* Registers, tiles and the thin kernel's heights all end somewhere up to 33. */
TEST(every_edge_of_a_tile)
{
    for (int64_t m = 1; m <= 34; m++)
        for (int64_t n = 1; n <= 34; n++)
            expect_in_variants(GEMM,
                               (struct product_shape){m, n, 1 + (7 * m + n) % 19, 1, 32, false}, 1);
}

TEST(around_each_panel_and_each_block_of_terms)
{
    static const int64_t ends[] = {128, 256, 384, 512, 1024, 4096};
    for (size_t i = 0; i < LENGTH(ends); i++) {
        for (int64_t k = ends[i] - 1; k <= ends[i] + 1; k++) {
            for (int64_t m = 1; m <= 16 && m * k < 9000; m *= 2)
                expect_in_variants(GEMM, (struct product_shape){m, 17, k, 1, 11, m < 4 && k % 2},
                                   1);
            expect_in_variants(GEMV, (struct product_shape){35, 1, k, 1, 11, k % 2}, 1);
        }
    }
}

/* A product of one short panel is not packed. */
TEST(around_the_limits_of_the_direct_kernel)
{
    static const int64_t sizes[][3] = {{64, 61, 64},  {65, 64, 3}, {16, 300, 16},
                                       {17, 300, 17}, {4, 125, 8}, {1, 63, 32}};
    for (size_t i = 0; i < LENGTH(sizes); i++)
        expect_in_variants(
            GEMM, (struct product_shape){sizes[i][0], sizes[i][1], sizes[i][2], 1, 11, false}, 1);
    for (int64_t k = 1; k <= 17; k++)
        expect_in_variants(GEMV, (struct product_shape){20 - k, 1, k, 1, 3, false}, 1);
}

/* Lanes take panels, in whole stretches and in a last one that is not whole. */
TEST(long_columns)
{
    static const struct product_shape shapes[] = {{1, 1, 389, 1, 5, false},
                                                  {1, 1, 6784, 2, 5, false},
                                                  {5, 1, 6200, 1, 5, false},
                                                  {2, 3, 4200, 1, 5, false},
                                                  {37, 1, 3072, 1, 11, true}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        expect_in_variants(GEMM, shapes[i], 1);
        expect_in_variants(GEMV, shapes[i], 1);
    }
}

/* A tile may reach from one column into the next, or back over terms that have been added. The
   last matrix is large enough to be fetched ahead. */
TEST(many_short_columns)
{
    for (int64_t k = 1; k <= 33; k++)
        expect_in_variants(GEMV, (struct product_shape){64 + k, 1, k, 1, 5, false}, 1);
    expect_in_variants(GEMV, (struct product_shape){900, 1, 300, 1, 11, false}, 1);
}

TEST(many_short_rows_times_a_small_matrix)
{
    static const struct product_shape shapes[] = {{150, 3, 3, 2, 3, false},
                                                  {65, 2, 10, 1, 5, false},
                                                  {129, 4, 20, 1, 5, false},
                                                  {64, 8, 40, 1, 5, false},
                                                  {70, 8, 41, 1, 11, false}};
    for (size_t i = 0; i < LENGTH(shapes); i++)
        expect_in_variants(GEMM, shapes[i], 1);
    for (int variant = 0; variant <= 8; variant += 8) {
        const struct product_shape for_threads = {17001, 8, 40, .count = 1};
        struct product_case p = new_product(GEMM, &type_f32, for_threads, variant, &source);
        expect_specified(p, 2);
    }
}

TEST(around_each_block_of_rows_and_columns)
{
    static const int64_t ends[] = {64, 128, 256, 512, 1024, 1032, 2048, 4096};
    for (size_t i = 0; i < LENGTH(ends); i++) {
        for (int64_t n = ends[i] - 1; n <= ends[i] + 1; n++) {
            for (int64_t m = 1; m <= 16 && m * n < 18000; m *= 2)
                expect_in_variants(GEMM, (struct product_shape){m, n, 3, 1, 11, false}, 1);
            expect_in_variants(GEMV, (struct product_shape){n, 1, 9, 1, 11, false}, 1);
        }
    }
    expect_in_variants(GEMM, (struct product_shape){1040, 270, 2, 1, 32, false}, 1);
}

TEST(threads_cut_rows_columns_or_members)
{
    static const struct product_shape shapes[] = {{250, 130, 400, 1, 48, false},
                                                  {30, 400, 300, 3, 48, false},
                                                  {3, 3000, 520, 1, 48, false},
                                                  {16, 16, 16, 2000, 48, false}};
    for (size_t i = 0; i < LENGTH(shapes); i++)
        expect_in_variants(GEMM, shapes[i], 3);
}

TEST(zeros_subnormals_infinities_and_nans)
{
    static const struct product_shape shapes[] = {
        {2, 19, 3, 1, 0, false}, {14, 18, 2, 1, 0, false}, {9, 9, 131, 1, 0, false}};
    for (int i = 0; i < 3 * 6 * PRODUCT_VARIANTS; i++) {
        struct product_case p = new_product(i % 5 ? GEMM : GEMV, product_types[i / 3 % 6],
                                            shapes[i % 3], i / 18, &source);
        make_untidy(p.t, p.a, &source);
        make_untidy(p.t, p.b, &source);
        make_untidy(result_of(p.t), p.c, &source);
        expect_specified(p, 1);
    }
}

TEST(a_row_is_the_same_alone_and_in_gemv)
{
    enum { M = 20, N = 50, K = 300 };
    static double complex a[M * K], b[K * N], c[M * N], row[N], column[M];
    for (int i = 0; i < K * N; i++) {
        a[i % (M * K)] = some_number(&source);
        b[i] = some_number(&source);
    }
    assert_int_equal(
        lb_gemm(LB_ROW_MAJOR, LB_NO_TRANS, LB_NO_TRANS, M, N, K, 1, a, K, b, N, 0, c, N),
        LB_SUCCESS);
    for (int64_t i = 0; i < M; i++) {
        lb_gemm(LB_ROW_MAJOR, LB_NO_TRANS, LB_NO_TRANS, 1, N, K, 1, a + i * K, K, b, N, 0, row, N);
        assert_memory_equal(row, c + i * N, sizeof row);
        lb_gemv(LB_ROW_MAJOR, LB_NO_TRANS, M, K, 1, a, K, b + i, N, 0, column, 1);
        for (int64_t j = 0; j < M; j++)
            assert_memory_equal(column + j, c + j * N + i, sizeof *c);
    }
}

/* The first panel's sum is 2^24, to which its ones add nothing. The second's ones add up. */
TEST(a_known_product)
{
    float a[130], b[130], c = NAN;
    for (int i = 0; i < 130; i++)
        a[i] = b[i] = i ? 1 : 0x1p12F;
    assert_int_equal(lb_gemv(LB_ROW_MAJOR, LB_NO_TRANS, 1, 130, 1, a, 130, b, 1, 0, &c, 1),
                     LB_SUCCESS);
    assert_true(c == 0x1p24F + 2);
}

TEST(arrays_that_are_not_read_may_be_null)
{
    double c[] = {1, 2};
    assert_int_equal(
        lb_gemm_f64(LB_ROW_MAJOR, LB_NO_TRANS, LB_NO_TRANS, 1, 2, 3, 0, NULL, 3, NULL, 2, 2, c, 2),
        LB_SUCCESS);
    assert_int_equal(lb_gemv_f64(LB_ROW_MAJOR, LB_NO_TRANS, 2, 0, 1, NULL, 1, NULL, 1, 3, c, 1),
                     LB_SUCCESS);
    assert_int_equal(lb_gemv_f64(LB_ROW_MAJOR, LB_NO_TRANS, 0, 2, 1, NULL, 2, NULL, 1, 3, NULL, 1),
                     LB_SUCCESS);
    assert_true(c[0] == 6 && c[1] == 12);
}

#define EXPECT_REFUSED(family, change, status, name)                                \
    do {                                                                            \
        struct product_case p = good[family];                                       \
        p.change;                                                                   \
        assert_int_equal(run_on_host(&p), status);                                  \
        assert_memory_equal(lb_status_message(status), name " ", strlen(name) + 1); \
    } while (0)

TEST(a_bad_argument_is_named_and_changes_nothing)
{
    struct product_case good[2];
    struct array before[2];
    for (enum family family = GEMM; family <= GEMV; family++) {
        good[family] = new_product(family, &type_f32, (struct product_shape){3, 4, 5, 2, 1, false},
                                   0, &source);
        good[family].alpha = good[family].beta = 2;
        before[family] = copy_of_array(good[family].c);
        EXPECT_REFUSED(family, layout = 0, LB_BAD_LAYOUT, "layout");
        EXPECT_REFUSED(family, transa = 'N', LB_BAD_TRANS, "trans");
        EXPECT_REFUSED(family, m = INT64_MIN, LB_BAD_M, "m");
        EXPECT_REFUSED(family, a.start = NULL, LB_BAD_A, "a");
        EXPECT_REFUSED(family, lda = 4, LB_BAD_LDA, "lda");
        EXPECT_REFUSED(family, count = -1, LB_BAD_COUNT, "count");
    }
    EXPECT_REFUSED(GEMM, transb = 115, LB_BAD_TRANSB, "transb");
    EXPECT_REFUSED(GEMM, n = -1, LB_BAD_N, "n");
    EXPECT_REFUSED(GEMM, k = -1, LB_BAD_K, "k");
    EXPECT_REFUSED(GEMM, b.start = NULL, LB_BAD_B, "b");
    EXPECT_REFUSED(GEMM, ldb = 3, LB_BAD_LDB, "ldb");
    EXPECT_REFUSED(GEMM, transb = LB_TRANS, LB_BAD_LDB, "ldb");
    EXPECT_REFUSED(GEMM, c.start = NULL, LB_BAD_C, "c");
    EXPECT_REFUSED(GEMM, ldc = 3, LB_BAD_LDC, "ldc");
    EXPECT_REFUSED(GEMM, stride_c = 0, LB_BAD_STRIDE_C, "stride_c");
    EXPECT_REFUSED(GEMV, k = -1, LB_BAD_N, "n");
    EXPECT_REFUSED(GEMV, b.start = NULL, LB_BAD_X, "x");
    EXPECT_REFUSED(GEMV, ldb = 0, LB_BAD_INCX, "incx");
    EXPECT_REFUSED(GEMV, c.start = NULL, LB_BAD_Y, "y");
    EXPECT_REFUSED(GEMV, ldc = 0, LB_BAD_INCY, "incy");
    EXPECT_REFUSED(GEMV, stride_c = 0, LB_BAD_STRIDE_Y, "stride_y");
    for (enum family family = GEMM; family <= GEMV; family++) {
        assert_memory_equal(good[family].c.start, before[family].start, before[family].size);
        free(before[family].start);
        free_product(&good[family]);
    }
}

TEST(offsets_past_32_bits)
{
    const int64_t n = 9, far = INT64_C(1) << 30;
    size_t size = (size_t)(n * far) * sizeof(float);
    float *a = vast_array(size), *c = a + 100;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j <= i; j++)
            a[i * far + j] = 1;
    assert_int_equal(
        lb_gemm(LB_ROW_MAJOR, LB_NO_TRANS, LB_TRANS, n, n, n, 1, a, far, a, far, 0, c, far),
        LB_SUCCESS);
    assert_int_equal(lb_potrf(LB_ROW_MAJOR, LB_LOWER, n, c, far, NULL), LB_SUCCESS);
    assert_int_equal(lb_gemv(LB_ROW_MAJOR, LB_TRANS, n, n, 1, a, far, a, -far, 0, c + n, far),
                     LB_SUCCESS);
    for (int64_t i = 0; i < n; i++) {
        assert_memory_equal(c + i * far, a + i * far, (size_t)(i + 1) * sizeof(float));
        assert_true(c[i * far + n] == (float)(n - i));
    }
    munmap(a, size);
}

static void *in_unusual_mode(void *product)
{
    set_unusual_mode();
    const struct product_case *p = product;
    lb_status status =
        lb_gemm_cf64(p->layout, p->transa, p->transb, p->m, p->n, p->k, (lb_cf64){0x1p-1030, 0},
                     IN_HOST_MEMORY(lb_cf64, a), p->lda, IN_HOST_MEMORY(lb_cf64, b), p->ldb,
                     (lb_cf64){0, 0}, IN_HOST_MEMORY(lb_cf64, c), p->ldc);
    return leave_unusual_mode() && status == LB_SUCCESS ? product : NULL;
}

TEST(on_a_small_stack_and_in_the_callers_unusual_mode)
{
    for (int i = 0; i < 12; i++) {
        struct product_case p = new_product(
            GEMM, &type_cf64, (struct product_shape){1 + i, 20, 12 * i + 1, 1, 1, false},
            5 * i % 32, &source);
        p.alpha = 0x1p-1030;
        p.beta = 0;
        struct array expected = specified(&p);
        assert_non_null(on_small_stack(in_unusual_mode, &p));
        assert_memory_equal(p.c.start, expected.start, p.c.size);
        free(expected.start);
        free_product(&p);
    }
}

static void move_to_odd_address(struct array *x)
{
    char *room = allocate(x->size + 1, 1);
    memcpy(room + 1, x->start, x->size);
    free(x->start);
    x->start = room + 1;
}

TEST(factors_at_odd_addresses)
{
    static const struct product_shape shapes[] = {{.m = 1, .n = 37, .k = 131, .count = 1},
                                                  {.m = 13, .n = 19, .k = 21, .count = 2},
                                                  {.m = 21, .n = 150, .k = 35, .count = 1}};
    for (int i = 0; i < 6 * 3 * 4; i++) {
        struct product_case p = new_product(GEMM, product_types[i % 6], shapes[i / 6 % 3],
                                            i / 18 % 2 * 2 + i / 36 * 8, &source);
        struct array given = copy_of_array(p.c), expected = specified(&p);
        move_to_odd_address(&p.a);
        move_to_odd_address(&p.b);
        FOR_BACKENDS
        {
            memcpy(p.c.start, given.start, given.size);
            assert_int_equal(run_on_host(&p), LB_SUCCESS);
            assert_memory_equal(p.c.start, expected.start, given.size);
        }
        p.a.start--;
        p.b.start--;
        free(given.start);
        free(expected.start);
        free_product(&p);
    }
}

RUN_TESTS(cmocka_unit_test(every_option), cmocka_unit_test(factors_at_odd_addresses),
          cmocka_unit_test(sizes_of_zero), cmocka_unit_test(every_edge_of_a_tile),
          cmocka_unit_test(around_each_panel_and_each_block_of_terms),
          cmocka_unit_test(around_the_limits_of_the_direct_kernel), cmocka_unit_test(long_columns),
          cmocka_unit_test(many_short_columns),
          cmocka_unit_test(many_short_rows_times_a_small_matrix),
          cmocka_unit_test(around_each_block_of_rows_and_columns),
          cmocka_unit_test(threads_cut_rows_columns_or_members),
          cmocka_unit_test(zeros_subnormals_infinities_and_nans),
          cmocka_unit_test(a_row_is_the_same_alone_and_in_gemv), cmocka_unit_test(a_known_product),
          cmocka_unit_test(arrays_that_are_not_read_may_be_null),
          cmocka_unit_test(a_bad_argument_is_named_and_changes_nothing),
          cmocka_unit_test(offsets_past_32_bits),
          cmocka_unit_test(on_a_small_stack_and_in_the_callers_unusual_mode))
