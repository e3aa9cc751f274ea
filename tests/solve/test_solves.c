/* Every way of passing a system gives the specification's bits, and touches nothing else. */
#include "helpers/systems.h"

#include <fenv.h>
#include <stdio.h>
#include <sys/mman.h>

#include <mpfr.h>

static struct call call_for(enum routine routine, const struct system *s, int variant)
{
    return variant_call(routine, s->n, s->band, s->count, s->unit, variant);
}

/* On every back end, with 1 and 2 threads. */
static void expect_solved(const struct system *members, int64_t count, struct call c)
{
    const struct system *s = members;
    const struct type *t = s->t;
    int64_t n = s->n, size = (int64_t)bytes_in(t), gap = count > 1 ? c.lda % 2 : 0;
    int64_t a_length =
        c.routine == TPSV ? n * (n + 1) / 2 : (n - 1) * c.lda + (c.routine == TBSV ? c.k + 1 : n);
    int64_t b_length =
        1 + (index_in_b(&c, n, 0, s->count - 1) > index_in_b(&c, n, n - 1, s->count - 1)
                 ? index_in_b(&c, n, 0, s->count - 1)
                 : index_in_b(&c, n, n - 1, s->count - 1));
    c.count = count;
    c.stride_a = a_length + gap;
    c.stride_b = b_length + gap;
    int64_t total = count * c.stride_b - gap;
    char *given = new_array(t, total), *expected = new_array(t, total);
    c.a = new_array(t, count * c.stride_a - gap);
    c.b = new_array(t, total);
    for (int64_t i = 0; i < count; i++) {
        put_triangle(&members[i], &c, (char *)c.a + i * c.stride_a * size);
        put_sides(&members[i], &c, members[i].b, given + i * c.stride_b * size);
        put_sides(&members[i], &c, members[i].x, expected + i * c.stride_b * size);
    }
    for (int run = 0; lb_available_backend(run / 2); run += c.routine >= TRSM ? 1 : 2) {
        lb_set_backend(lb_available_backend(run / 2));
        lb_set_threads(1 + run % 2);
        memcpy(c.b, given, (size_t)(total * size));
        assert_int_equal(make_call(t, c), LB_SUCCESS);
        if (memcmp(c.b, expected, (size_t)(total * size)) != 0)
            fail_msg("routine %d, %s on %s, %d threads: options %d %d %d %d %d, n %ld, band %ld, "
                     "%ld sides, %ld members, ldb %ld",
                     c.routine, t->name, lb_backend(), lb_threads(), c.layout, c.side, c.uplo,
                     c.trans, c.diag, (long)n, (long)s->band, (long)s->count, (long)count,
                     (long)c.ldb);
    }
    free(c.a);
    free(c.b);
    free(given);
    free(expected);
}

static void expect_in_variants(enum routine routine, const struct system *members, int64_t count,
                               int step)
{
    for (int variant = 0; variant < VARIANTS; variant += step)
        expect_solved(members, count, call_for(routine, members, variant));
}

/* Each type with each kind of diagonal. */
#define FOR_KINDS(t, unit)                                          \
    for (int kind = 0; kind < 8; kind++)                            \
        for (bool unit = kind % 2, once = true; once; once = false) \
            for (const struct type *t = solve_types[kind / 2]; t; (t) = NULL)

TEST(one_system_through_trsv_tpsv_tbsv_and_trsm)
{
    static const int sizes[] = {1,  2,   3,   4,   5,   7,   8,   9,   15,  16,  17,  31,
                                33, 127, 128, 129, 135, 136, 255, 256, 257, 389, 643, 1031};
    struct random r = {6};
    FOR_KINDS (t, unit) {
        for (size_t i = 0; i < LENGTH(sizes) && !(unit && sizes[i] > 300); i++) {
            struct system s = new_system(t, sizes[i], sizes[i] - 1, 1, unit, &r);
            for (enum routine routine = TRSV; routine <= TRSM; routine++)
                expect_in_variants(routine, &s, 1, sizes[i] < 200 ? 1 : routine == TRSV ? 3 : 7);
            free_system(&s);
        }
    }
}

/* trsv takes fewer rows at once if they compete for one set of the cache. */
TEST(lines_that_are_whole_pages_apart)
{
    struct random r = {13};
    FOR_KINDS (t, unit) {
        struct system s = new_system(t, 277, 276, 1, unit, &r);
        for (int variant = unit; variant < VARIANTS; variant += 3) {
            struct call c = call_for(TRSV, &s, variant);
            c.lda = t->bits == 32 && t->parts == 1 ? 1024 : 512;
            expect_solved(&s, 1, c);
        }
        free_system(&s);
    }
}

/* The last has more rows below a panel than trsv keeps sums for. */
TEST(bands)
{
    static const int shapes[][2] = {{1, 0},     {3, 5},    {8, 2},     {300, 0},   {300, 1},
                                    {300, 2},   {300, 3},  {300, 6},   {300, 7},   {300, 8},
                                    {300, 15},  {300, 16}, {300, 127}, {300, 128}, {300, 129},
                                    {300, 298}, {0, 0}};
    struct random r = {7};
    FOR_KINDS (t, unit) {
        for (size_t i = 0; i < LENGTH(shapes) - unit; i++) {
            int64_t sums = 16384 / (int64_t)bytes_in(t),
                    n = shapes[i][0] ? shapes[i][0] : sums + 141;
            struct system s = new_system(t, n, shapes[i][0] ? shapes[i][1] : sums + 9, 1, unit, &r);
            expect_in_variants(TBSV, &s, 1, shapes[i][0] ? 1 : 11);
            free_system(&s);
        }
    }
}

TEST(many_right_hand_sides)
{
    static const int shapes[][2] = {
        {1, 40},  {2, 33},   {3, 2},    {4, 3},    {5, 4},    {7, 5},    {8, 7},
        {9, 8},   {15, 9},   {16, 15},  {17, 16},  {31, 17},  {6, 127},  {9, 129},
        {5, 257}, {20, 512}, {33, 547}, {127, 31}, {128, 32}, {129, 33}, {133, 65},
        {257, 9}, {511, 7},  {512, 8},  {513, 35}, {1031, 7}};
    struct random r = {8};
    FOR_KINDS (t, unit) {
        for (size_t i = 0; i < LENGTH(shapes) && !(unit && shapes[i][0] > 300); i++) {
            struct system s = new_system(t, shapes[i][0], shapes[i][0] - 1, shapes[i][1], unit, &r);
            expect_in_variants(TRSM, &s, 1, s.n < 100 ? 1 : s.n < 300 ? 3 : 7);
            free_system(&s);
        }
    }
}

TEST(batches)
{
    static const int shapes[][3] = {
        {1, 1, 67}, {2, 1, 33},  {3, 1, 32},   {4, 1, 16},  {5, 1, 47},  {8, 1, 7},
        {9, 1, 65}, {31, 1, 33}, {32, 1, 500}, {33, 1, 33}, {130, 1, 3}, {1, 3, 33},
        {4, 2, 35}, {17, 1, 33}, {7, 7, 41},   {6, 40, 3},  {130, 20, 2}};
    struct random r = {9};
    FOR_KINDS (t, unit) {
        for (size_t i = 0; i < LENGTH(shapes); i++) {
            int n = shapes[i][0], sides = shapes[i][1], count = shapes[i][2];
            struct system *members = allocate((size_t)count, sizeof *members);
            for (int k = 0; k < count; k++)
                members[k] = new_system(t, n, n - 1, sides, unit, &r);
            expect_in_variants(sides == 1 ? TRSV_BATCH : TRSM_BATCH, members, count,
                               count < 100 ? 1 : 7);
            for (int k = 0; k < count; k++)
                free_system(&members[k]);
            free(members);
        }
    }
}

/* Zeros, subnormals, the largest values, infinities and NaNs, on the diagonal and in b. */
TEST(special_values)
{
    enum { N = 11, SIDES = 37 };
    struct random r = {10};
    FOR_KINDS (t, unit) {
        const struct function *pairs = find_function("hypot", t->bits == 32 ? "f32" : "f64");
        for (size_t i = 0; i < special_points(pairs); i++) {
            struct point p = special_point(pairs, i);
            number special = rounded_to(t, complex_of(value_of(t, p.at[0]), value_of(t, p.at[1])));
            struct system s = new_system(t, N, N - 1, SIDES, unit, &r);
            s.b[draw_between(&r, 0, N - 1)] = special;
            s.l[(int64_t)draw_between(&r, 0, N - 1) * (N + 1)] = special;
            specify(&s);
            expect_solved(&s, 1, call_for(TRSM, &s, (int)i));
            s.count = 1;
            expect_solved(&s, 1, call_for(TRSV, &s, (int)i));
            struct system members[SIDES];
            for (int k = 0; k < SIDES; k++)
                members[k] = (struct system){
                    t, N, N - 1, 1, unit, s.l, s.b + (int64_t)k * N, s.x + (int64_t)k * N};
            expect_solved(members, SIDES, call_for(TRSV_BATCH, &s, (int)i));
            free_system(&s);
        }
    }
}

TEST(alpha_scales_b_first)
{
    struct random r = {11};
    FOR_KINDS (t, unit) {
        for (int sides = 1; sides < 50; sides *= 7) {
            struct system members[33];
            number alpha = random_number(t, 2, &r);
            for (struct system *s = members; s < members + LENGTH(members); s++) {
                *s = new_system(t, 21, 20, sides, unit, &r);
                for (int64_t i = 0; i < s->n * sides; i++)
                    s->x[i] = scaled_by(t, alpha, s->b[i]);
                for (int64_t k = 0; k < sides; k++)
                    substitute(t, s->l, s->n, s->band, unit, s->x + k * s->n);
            }
            for (int variant = 0; variant < VARIANTS; variant += 3) {
                struct call c = call_for(TRSM_BATCH, members, variant);
                c.alpha = alpha;
                expect_solved(members, LENGTH(members), c);
            }
            for (size_t k = 0; k < LENGTH(members); k++)
                free_system(&members[k]);
        }
    }
}

TEST(alpha_zero_reads_nothing)
{
    for (size_t k = 0; k < LENGTH(solve_types); k++) {
        const struct type *t = solve_types[k];
        char *b = new_array(t, 5), *expected = new_array(t, 5);
        memset(expected, 0, 2 * bytes_in(t));
        memset(expected + 3 * bytes_in(t), 0, 2 * bytes_in(t));
        struct call c = {TRSM,
                         LB_COL_MAJOR,
                         LB_LEFT,
                         LB_LOWER,
                         LB_NO_TRANS,
                         LB_NON_UNIT,
                         2,
                         2,
                         .alpha = complex_of(-0.0, -0.0),
                         .b = b,
                         .lda = 2,
                         .ldb = 3};
        assert_int_equal(make_call(t, c), LB_SUCCESS);
        assert_memory_equal(b, expected, 5 * bytes_in(t));
        free(b);
        free(expected);
    }
}

/* |b - L x| <= gamma |L| |x| (Higham, Accuracy and Stability of Numerical Algorithms, theorem 8.5),
   where gamma counts the roundings that one product goes through. */
TEST(residuals_meet_the_textbook_bound)
{
    enum { N = 300 };
    struct random r = {12};
    FOR_KINDS (t, unit) {
        struct system s = new_system(t, N, N - 1, 1, unit, &r);
        expect_solved(&s, 1, call_for(TRSV, &s, 0));
        for (int64_t i = 0; i < N; i++) {
            MPFR_DECL_INIT(re, 256);
            MPFR_DECL_INIT(im, 256);
            MPFR_DECL_INIT(term, 256);
            mpfr_set_d(re, creal(s.b[i]), MPFR_RNDN);
            mpfr_set_d(im, cimag(s.b[i]), MPFR_RNDN);
            double size = 0;
            for (int64_t j = 0; j <= i; j++) {
                number a = unit && i == j ? 1 : s.l[i * N + j], x = s.x[j];
                const double factors[][2] = {{creal(a), creal(x)},
                                             {-cimag(a), cimag(x)},
                                             {cimag(a), creal(x)},
                                             {creal(a), cimag(x)}};
                for (int k = 0; k < 4; k++) {
                    mpfr_set_d(term, factors[k][0], MPFR_RNDN);
                    mpfr_mul_d(term, term, factors[k][1], MPFR_RNDN);
                    mpfr_sub(k < 2 ? re : im, k < 2 ? re : im, term, MPFR_RNDN);
                }
                size += cabs(a) * cabs(x);
            }
            double roundings = (double)(i + 2) * (t->parts == 2 ? 2 * M_SQRT2 : 1);
            assert_true(hypot(mpfr_get_d(re, MPFR_RNDN), mpfr_get_d(im, MPFR_RNDN)) <=
                        ldexp(roundings, -t->digits) * size);
        }
        free_system(&s);
    }
}

static void read_numbers(const struct type *t, char **text, char *array, int64_t count)
{
    for (int64_t i = 0; i < count * t->parts; i++)
        set_part(t, array, (size_t)i, nearest(t, strtod(*text, text)));
}

TEST(known_systems)
{
    char *text = read_text(SOURCE_FOLDER "/tests/data/solves.tsv", 1 << 20), *lines = NULL;
    int count = 0;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        if (*line == '#')
            continue;
        const struct type *t = find_function("add", strsep(&line, "\t"))->in;
        const char *o = strsep(&line, "\t");
        struct call c = {TRSM,
                         LB_COL_MAJOR,
                         LB_LEFT + (o[0] == 'R'),
                         LB_UPPER + (o[1] == 'L'),
                         LB_NO_TRANS + (o[2] == 'T') + 2 * (o[2] == 'C'),
                         LB_NON_UNIT + (o[3] == 'U'),
                         .alpha = 1};
        c.ldb = c.m = strtol(line, &line, 10);
        c.n = strtol(line, &line, 10);
        c.lda = c.side == LB_LEFT ? c.m : c.n;
        c.a = new_array(t, c.lda * c.lda);
        c.b = new_array(t, c.m * c.n);
        char *expected = new_array(t, c.m * c.n);
        read_numbers(t, &line, c.a, c.lda * c.lda);
        read_numbers(t, &line, c.b, c.m * c.n);
        read_numbers(t, &line, expected, c.m * c.n);
        assert_int_equal(make_call(t, c), LB_SUCCESS);
        assert_memory_equal(c.b, expected, (size_t)(c.m * c.n) * bytes_in(t));
        free(c.a);
        free(c.b);
        free(expected);
        count++;
    }
    assert_true(count >= 9);
    free(text);
}

#define EXPECT_REFUSED(routine_, change, status, name)                          \
    do {                                                                        \
        struct call c = good;                                                   \
        c.routine = routine_;                                                   \
        c.change;                                                               \
        assert_int_equal(make_call(&type_f64, c), status);                      \
        assert_memory_equal(lb_status_message(status), name " ", sizeof(name)); \
    } while (0)

TEST(a_bad_argument_is_named_and_changes_nothing)
{
    double a[8] = {2, 2, 2, 2, 2, 2, 2, 2}, b[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    const struct call good = {TRSM,
                              LB_COL_MAJOR,
                              LB_LEFT,
                              LB_LOWER,
                              LB_NO_TRANS,
                              LB_NON_UNIT,
                              2,
                              2,
                              1,
                              0,
                              a,
                              b,
                              2,
                              2,
                              4,
                              4,
                              2};
    for (enum routine routine = TRSV; routine <= TRSM_BATCH; routine++) {
        EXPECT_REFUSED(routine, layout = 0, LB_BAD_LAYOUT, "layout");
        EXPECT_REFUSED(routine, uplo = LB_LEFT, LB_BAD_UPLO, "uplo");
        EXPECT_REFUSED(routine, trans = 115, LB_BAD_TRANS, "trans");
        EXPECT_REFUSED(routine, diag = 'N', LB_BAD_DIAG, "diag");
        EXPECT_REFUSED(routine, n = -1, LB_BAD_N, "n");
    }
    EXPECT_REFUSED(TRSM, side = LB_UPPER, LB_BAD_SIDE, "side");
    EXPECT_REFUSED(TRSM, m = INT64_MIN, LB_BAD_M, "m");
    EXPECT_REFUSED(TBSV, k = -1, LB_BAD_K, "k");
    EXPECT_REFUSED(TBSV, k = INT64_MAX, LB_BAD_LDA, "lda");
    EXPECT_REFUSED(TPSV, a = NULL, LB_BAD_A, "a");
    EXPECT_REFUSED(TRSV, lda = 1, LB_BAD_LDA, "lda");
    EXPECT_REFUSED(TRSV, b = NULL, LB_BAD_X, "x");
    EXPECT_REFUSED(TRSV, ldb = 0, LB_BAD_INCX, "incx");
    EXPECT_REFUSED(TRSM, b = NULL, LB_BAD_B, "b");
    EXPECT_REFUSED(TRSM, ldb = 1, LB_BAD_LDB, "ldb");
    EXPECT_REFUSED(TRSV_BATCH, stride_b = 0, LB_BAD_STRIDE_X, "stride_x");
    EXPECT_REFUSED(TRSM_BATCH, stride_b = 0, LB_BAD_STRIDE_B, "stride_b");
    EXPECT_REFUSED(TRSM_BATCH, count = -1, LB_BAD_COUNT, "count");
    for (enum routine routine = TRSV; routine <= TRSM_BATCH; routine++) {
        struct call empty = {routine, LB_COL_MAJOR, LB_RIGHT, LB_LOWER, LB_TRANS,
                             LB_UNIT, .alpha = 1,   .lda = 1, .ldb = 1, .count = 3};
        assert_int_equal(make_call(&type_f64, empty), LB_SUCCESS);
    }
    for (size_t i = 0; i < LENGTH(b); i++)
        assert_true(b[i] == 1);
}

TEST(offsets_past_32_bits)
{
    const int64_t n = 9, far = INT64_C(1) << 30;
    size_t size = (size_t)(n * far) * sizeof(float);
    float *a = vast_array(size), *b = a + 100;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            a[i * far + j] = 1;
            b[i * far + j] = (float)(j + 1);
        }
        b[i * far + n] = (float)(i + 1);
    }
    assert_int_equal(
        lb_trsm(LB_COL_MAJOR, LB_LEFT, LB_LOWER, LB_NO_TRANS, LB_NON_UNIT, n, n, 1, a, far, b, far),
        LB_SUCCESS);
    assert_int_equal(lb_trsv(LB_COL_MAJOR, LB_LOWER, LB_TRANS, LB_NON_UNIT, n, a, far, b + n, -far),
                     LB_SUCCESS);
    for (int64_t i = 0; i < n * (n + 1); i++)
        assert_true(b[i / (n + 1) * far + i % (n + 1)] == 1);
    munmap(a, size);
}

TEST(the_callers_rounding_mode_is_ignored_and_kept)
{
    struct random r = {13};
    struct system s = new_system(&type_f64, 150, 149, 40, false, &r);
    fesetround(FE_UPWARD);
    expect_solved(&s, 1, call_for(TRSM, &s, 0));
    s.count = 1;
    expect_solved(&s, 1, call_for(TRSV, &s, 0));
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    free_system(&s);
}

RUN_TESTS(cmocka_unit_test(one_system_through_trsv_tpsv_tbsv_and_trsm),
          cmocka_unit_test(lines_that_are_whole_pages_apart), cmocka_unit_test(bands),
          cmocka_unit_test(many_right_hand_sides), cmocka_unit_test(batches),
          cmocka_unit_test(special_values), cmocka_unit_test(alpha_scales_b_first),
          cmocka_unit_test(alpha_zero_reads_nothing),
          cmocka_unit_test(residuals_meet_the_textbook_bound), cmocka_unit_test(known_systems),
          cmocka_unit_test(a_bad_argument_is_named_and_changes_nothing),
          cmocka_unit_test(offsets_past_32_bits),
          cmocka_unit_test(the_callers_rounding_mode_is_ignored_and_kept))
